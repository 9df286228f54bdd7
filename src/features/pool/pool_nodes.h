/* A pool's nodes, for the features that wait for them or drain them. */
#ifndef SPOT_FEATURES_POOL_POOL_NODES_H
#define SPOT_FEATURES_POOL_POOL_NODES_H

#include "api/cluster/cluster.h"
#include "engine/kind.h"

/* `pool` is an API object. On success `cluster` is set, and the body is a list of nodes that the
 * arena owns. The result is SPOT_NOT_FOUND if the cloudspace is gone. */
spot_result spot_read_pool_nodes(spot_cluster *cluster, const spot_op *op, const tf_value *pool);

#endif
