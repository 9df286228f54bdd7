/* Whether the pods of a pool that is drained have anywhere to go. The arena owns the results. */
#pragma once

#include "rollout/census.h"

/* The cloudspace's other pools, leaving out those that are going too. */
typedef struct {
    int count;
    const char *growing; /* The name of one that is still getting its nodes, or NULL. */
    bool may_grow;       /* One autoscales, and is under its maximum. */
} spot_room;

typedef bool spot_pool_filter(const void *context, const char *plural, const char *name);

/* `nodes` is all of the cluster's, or null if they are not known. */
spot_result spot_find_room(spot_room *room, const spot_api *api, spot_target target,
                           const tf_value *pool, const tf_value *nodes, spot_pool_filter *is_going,
                           const void *context);

/* Names the disruption budgets that could not be met once the pods with a misfit were evicted. ""
 * if there is none, or the budgets cannot be read. */
const char *spot_hopeless_budgets(const spot_api *api, const spot_cluster *cluster,
                                  const spot_census *census);
