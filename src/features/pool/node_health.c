#include "features/pool/node_health.h"

#include <inttypes.h>

#include "api/cache/fetch_cache.h"
#include "api/spot/pools.h"
#include "api/wording.h"

static spot_result fetch_nodes(const spot_api *api, const void *cloudspace) {
    spot_cluster cluster;
    spot_result result = spot_open_cluster(&cluster, api, cloudspace);
    return result.status == SPOT_OK ? spot_list_nodes(api, &cluster, &tf_null) : result;
}

spot_result spot_nodes_advisory(const spot_op *op, const char *cloudspace) {
    const tf_value *object =
        cloudspace ? spot_get_advisory(op, "cloudspaces", cloudspace) : &tf_null;
    spot_api api;
    if (tf_is_null(object) || !spot_advisory_api(&api, op))
        return spot_failure(op->arena, SPOT_TRANSIENT, "the cloudspace could not be read");
    return spot_fetch_once(&api, "nodes", cloudspace, fetch_nodes, object);
}

bool spot_count_nodes_advisory(spot_node_count *count, const spot_op *op, const tf_value *pool) {
    spot_result nodes = spot_nodes_advisory(op, tf_text(tf_dig(pool, "spec.cloudSpace")));
    if (nodes.status != SPOT_OK) return false;
    /* If two on-demand pools could own such a node, it counts for both, and raises no false alarm.
     */
    pool = tf_with(op->arena, pool, SPOT_OWNS_UNLABELLED, tf_bool(!spot_is_auctioned(pool)));
    *count = spot_count_nodes(&op->api, nodes.body, pool, NULL);
    return true;
}

void spot_check_usable_nodes(spot_op *op, const tf_value *pool) {
    spot_node_count count;
    if (!spot_servers_held(pool) || !spot_count_nodes_advisory(&count, op, pool) || count.usable)
        return;
    tf_warning(
        op->call, NULL, "The pool has no usable nodes",
        "The %s has %s, and Spot's status for it is \"%s\". But no node of it can take pods: "
        "%" PRId64 " joined the cluster%s. New nodes can take 45 minutes. If it has been "
        "longer, ask Spot's support, or get new ones: on a node group, change "
        "rotation_trigger.",
        spot_subject(op), spot_counted(op->arena, spot_servers_held(pool), "server"),
        spot_status_of(pool), count.joined, count.problems);
}

bool spot_stays_short(const spot_op *op, const tf_value *pool, tf_millis patience) {
    if (spot_was_changed_within(op->arena, pool, patience)) return false;
    int64_t wanted = spot_servers_wanted(pool);
    spot_node_count count;
    return spot_servers_held(pool) < wanted ||
           (spot_count_nodes_advisory(&count, op, pool) && count.usable + count.cordoned < wanted);
}
