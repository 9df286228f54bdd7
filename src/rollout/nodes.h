/* A pool's nodes, and the wait for them. Pools are API objects, and the arena owns the results. */
#pragma once

#include "api/cluster/nodes.h"
#include "api/kube/guarded_writes.h"

#define SPOT_NODE_TIMEOUT (60 * TF_MINUTE)

spot_result spot_get_cloudspace_of(const spot_api *api, spot_target target, const tf_value *pool);
/* On success `cluster` is set, and the body is a list. SPOT_NOT_FOUND if the cloudspace is gone. */
spot_result spot_read_pool_nodes(spot_cluster *cluster, const spot_api *api, spot_target target,
                                 const tf_value *pool);

typedef struct {
    int64_t joined, usable;
    int64_t cordoned;     /* Ready, but out of service on purpose. */
    const char *problems; /* Such as ". Not usable: a (not Ready)", or "". */
} spot_node_count;

/* Counts those of `nodes` that are the pool's. One that joined before `since`, an RFC 3339 time or
 * NULL, is usable whatever its state. */
spot_node_count spot_count_nodes(const spot_api *api, const tf_value *nodes, const tf_value *pool,
                                 const char *since);
/* A success once the wanted nodes can take pods. Otherwise SPOT_NO_CA, or SPOT_TRANSIENT with a
 * phrase such as "had 1 of 3 nodes Ready", and a null body if the nodes could not be read. */
spot_result spot_check_nodes(const spot_api *api, spot_target target, const tf_value *pool,
                             const char *since);
/* Repeats that until the deadline of `api`. The message of any failure is such a phrase. */
spot_result spot_await_nodes(const spot_api *api, spot_target target);
