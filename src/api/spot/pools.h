/* What the API objects of every kind of pool have in common. Results belong to the arena. */
#pragma once

#include "api/kube/objects.h"

typedef struct {
    const char *plural, *type_name;
    const char *parent_plural, *parent_path;
} spot_pool_type;

/* Ends at a NULL plural. */
extern const spot_pool_type spot_pool_types[];

/* Servers that the pool has won or reserved, and servers that it asks for. */
int64_t spot_servers_held(const tf_value *pool);
int64_t spot_servers_wanted(const tf_value *pool);

/* Spot's own word on its bid or its reservation, or "". */
const char *spot_status_of(const tf_value *pool);
bool spot_has_lost_bid(const tf_value *pool);
/* True if it is short of servers because of the limit that Spot puts on new accounts. */
bool spot_is_at_server_cap(const tf_value *pool);
/* True if its spec was written within `span`, so that servers or nodes may be on their way. */
bool spot_was_changed_within(tf_arena *arena, const tf_value *pool, tf_millis span);

/* False for an on-demand pool, of nodes or of virtual machines. */
bool spot_is_auctioned(const tf_value *pool);
bool spot_autoscales(const tf_value *pool);
/* True for a spot pool that an Autopilot pool made. */
bool spot_is_autopilot_child(const tf_value *pool);

#define SPOT_GROUP_PATH "metadata.annotations.terraform-provider-spot/group"
/* The key of the node group that owns the pool, or NULL. */
const char *spot_group_of(const tf_value *pool);

/* The names under which the pool's nodes are labelled: its own, or those of Autopilot's pools. */
const tf_value *spot_node_pool_names(tf_arena *arena, const tf_value *pool);

/* A parent's pools of every kind, from shared lists. Each has its spot_pool_type's `plural` and
 * `type_name` as members. Autopilot's own pools, and pools that are being deleted, are left out. */
spot_result spot_pools_of(const spot_api *api, spot_collection parents, const char *parent_name);
/* The same, with those that are being deleted. */
spot_result spot_all_pools_of(const spot_api *api, spot_collection parents,
                              const char *parent_name);
