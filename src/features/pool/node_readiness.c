/* A won server becomes a node only much later. This waits for the nodes themselves, in the
 * cluster's own Kubernetes API. */
#include <time.h>

#include "api/spot/pools.h"
#include "features/feature_list.h"
#include "features/pool/node_health.h"
#include "features/pool/shortfall.h"
#include "features/replacement/pool_replacement.h"
#include "rollout/nodes.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "wait_for_nodes", .type = TF_BOOL, .flags = PROVIDER_ONLY, .default_value = &tf_false,
     .doc = "After a create, or a change that needs more nodes, wait until they can take pods. "
            "That makes the default timeout `60m`. The default is `false`."},
    {0},
};
// clang-format on

static tf_millis wants_wait(const tf_value *planned) {
    return tf_get(planned, "wait_for_nodes")->truth ? SPOT_NODE_TIMEOUT : 0;
}

static void check_plan(spot_op *op, const tf_change *change) {
    spot_api api;
    if (!spot_is_unchecked_replacement(op) || !wants_wait(change->planned) ||
        !spot_advisory_api(&api, op))
        return;
    const char *name = tf_text(tf_get(change->planned, op->kind->parent.attribute));
    const tf_value *cloudspace =
        name ? spot_get_advisory(op, op->kind->parent.plural, name) : &tf_null;
    spot_cluster cluster;
    spot_result result = spot_open_cluster(&cluster, &api, cloudspace);
    if (result.status == SPOT_NO_CA)
        spot_report_certain_refusal(
            op, "wait_for_nodes", "The nodes cannot be watched",
            tf_format(op->arena, "%s. Use wait_until_ready in place of wait_for_nodes.",
                      result.message));
}

/* In an update, op->live is the pool as it was before the patch. */
static bool needs_new_nodes(const spot_op *op, const tf_value *pool) {
    return spot_servers_wanted(pool) > spot_servers_held(op->live) ||
           !tf_equal(spot_node_pool_names(op->arena, pool),
                     spot_node_pool_names(op->arena, op->live));
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    if (!op->api.client || !wants_wait(change->planned)) return NULL;
    bool is_update = !tf_is_null(change->prior);
    if (is_update && !needs_new_nodes(op, pool)) return NULL;
    /* The nodes that it already had are not this change's concern. */
    int64_t written = time(NULL) - tf_real_span(tf_now() - op->live_at) / TF_SECOND;
    spot_result nodes = spot_check_nodes(&op->api, spot_target_of(op), pool,
                                         is_update ? tf_timestamp(op->arena, written) : NULL);
    if (nodes.status != SPOT_NO_CA) return nodes.message;
    spot_fail_to(op, "watch the nodes of", nodes,
                 "Use wait_until_ready in place of wait_for_nodes.");
    return NULL;
}

static void report_wait_result(spot_op *op, const tf_value *pool, const char *how_far) {
    tf_error(op->call, TF_AT("wait_for_nodes"), "The nodes are not Ready",
             "When the wait ended, the %s %s. %s Allow more time under timeouts. With cni = "
             "\"byocni\", nodes become Ready only after a network plugin is installed.",
             spot_subject(op), how_far, spot_quote_status(op, pool));
}

static void check_health(spot_op *op, const tf_value *pool, const tf_value *state) {
    if (wants_wait(state)) spot_check_usable_nodes(op, pool);
}

const spot_feature spot_node_readiness = {
    .fields = fields,
    .wants_wait = wants_wait,
    .check_plan = check_plan,
    .progress = progress,
    .report_wait_result = report_wait_result,
    .check_health = check_health,
};
