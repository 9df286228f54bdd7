/* Finds a group's pools on Spot. Results belong to the call's arena. */
#pragma once

#include "nodegroup/group.h"

typedef enum {
    SPOT_FROM_LISTS, /* For a refresh: every group shares one list of each kind of pool. */
    SPOT_AFRESH,     /* Each pool is read again. */
} spot_freshness;

/* Sets the group's pools, once signed in, and reports nothing. On failure they stay as they were.
 * A pool is the group's if it has its annotation, or if state has its name and uid. */
spot_result spot_observe(spot_group *group, spot_freshness freshness);

/* Sets `matches` and `needs_patch` for each pool. False after reporting a malformed object. */
bool spot_compare_pools(spot_group *group);

/* The body is a pool that has `key` and is not one of the group's, with its `type_name`, or null.
 */
spot_result spot_find_stranger(const spot_group *group, const char *key);
