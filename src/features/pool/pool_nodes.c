#include "features/pool/pool_nodes.h"

spot_result spot_read_pool_nodes(spot_cluster *cluster, const spot_op *op, const tf_value *pool) {
    /* Callers poll, and report the cause of a failure that lasts. */
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_result result = spot_get(&api, spot_parents_of(op), spot_parent_name(op->kind, pool));
    if (result.status == SPOT_OK) result = spot_open_cluster(cluster, &api, result.body);
    return result.status == SPOT_OK ? spot_list_nodes(&api, cluster, pool) : result;
}
