/* A cluster's nodes. Pools are API objects, and the arena owns the results. */
#pragma once

#include "api/cluster/cluster.h"

#define SPOT_POOL_LABEL "nodepool.ngpc.rxt.io/name"
#define SPOT_CLASS_LABEL "servers.ngpc.rxt.io/class"
#define SPOT_TYPE_LABEL "servers.ngpc.rxt.io/type"

/* If this member of an on-demand pool is true, on-demand nodes of its class count as its own even
 * if they lack the pool label. */
#define SPOT_OWNS_UNLABELLED "ownsUnlabelledNodes"
/* `pool`, with that member set to whether it is its cloudspace's only one of that class. */
const tf_value *spot_with_unlabelled_nodes(const spot_api *api, spot_collection on_demand_pools,
                                           const tf_value *pool);

/* True if the node lacks the pool label, and has this class and type of server. */
bool spot_is_unlabelled(const tf_value *node, const char *server_class, bool on_demand);

/* The nodes of `pool`, or with null all of the cluster's. */
spot_result spot_list_nodes(const spot_api *api, const spot_cluster *cluster, const tf_value *pool);
/* The label selector for a pool's nodes. */
const char *spot_pool_selector(tf_arena *arena, const tf_value *pool);
bool spot_is_node_of(tf_arena *arena, const tf_value *node, const tf_value *pool);

/* Why the node cannot take pods, such as "not Ready", or NULL if it can. The taints of `pool`,
 * which may be null, do not count. */
const char *spot_node_problem(const spot_api *api, const tf_value *node, const tf_value *pool);
