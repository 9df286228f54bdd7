/* A won server becomes a node only much later. This waits for the nodes themselves, in the
 * cluster's own Kubernetes API. It comes after the feature that waits for the servers. */
#include <inttypes.h>

#include "api/spot/pools.h"
#include "engine/planned_action.h"
#include "engine/wait.h"
#include "features/feature_list.h"
#include "features/pool/pool_nodes.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/pool_replacement.h"
#include "features/replacement/unfinished_rollout.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "wait_for_nodes", .type = TF_BOOL, .flags = PROVIDER_ONLY, .default_value = &tf_false,
     .doc = "After a create or a change, wait until the wanted nodes are Ready in the cluster. "
            "That makes the default timeout `60m`. The default is `false`."},
    {0},
};
// clang-format on

#define NODE_TIMEOUT (60 * TF_MINUTE)

static tf_millis wants_wait(const tf_value *planned) {
    return tf_get(planned, "wait_for_nodes")->truth ? NODE_TIMEOUT : 0;
}

static void check_plan(spot_op *op, const tf_change *change) {
    spot_api api;
    if (!op->replaces || op->was_checked || !wants_wait(change->planned) ||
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

static const char *nodes_progress(spot_op *op, const tf_value *pool, const void *unused) {
    (void)unused;
    int64_t wanted = spot_servers_wanted(pool), ready = 0;
    if (!wanted) return NULL;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, op, pool);
    if (nodes.status == SPOT_NO_CA) {
        spot_fail_to(op, "watch the nodes of", nodes,
                     "Use wait_until_ready in place of wait_for_nodes.");
        return NULL;
    }
    if (nodes.status != SPOT_OK)
        return tf_format(op->arena, "had its servers, but its nodes could not be read (%s)",
                         nodes.message);
    for (size_t i = 0; i < nodes.body->count; i++)
        ready += spot_node_takes_pods(nodes.body->items[i].value);
    if (ready >= wanted) return NULL;
    return tf_format(op->arena, "had %" PRId64 " of %" PRId64 " nodes Ready, and %zu had joined",
                     ready, wanted, nodes.body->count);
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    return op->api.client && wants_wait(change->planned) ? nodes_progress(op, pool, NULL) : NULL;
}

static void report_wait_result(spot_op *op, const tf_value *pool, const char *how_far) {
    (void)pool;
    tf_error(op->call, TF_AT("wait_for_nodes"), "The nodes are not Ready",
             "When the wait ended, the %s %s. Allow more time under timeouts. With cni = "
             "\"byocni\", nodes become Ready only after a network plugin is installed.",
             spot_subject(op), how_far);
}

/* After a killed run, the CLI can delete a pool whose successor nobody has waited for. */
static bool before_delete(spot_op *op, const tf_value *state) {
    if (!wants_wait(state) || !spot_key_of(op->live)) return true;
    const tf_value *successor = spot_unfinished_successor(op, &op->api);
    if (!successor)
        return tf_error(op->call, NULL, "Cannot list the pools",
                        "The %s is kept, since it may have a successor "
                        "that is not ready. Run again.",
                        spot_subject(op));
    if (tf_is_null(successor)) return true;
    spot_op next = spot_op_for_object(op, successor);
    spot_planned_action action = spot_action_for(op, op->kind->plural, next.name);
    if (action == SPOT_CREATED || action == SPOT_GONE) return true;

    spot_set_deadline(&next, spot_deadline(state, "create", NODE_TIMEOUT));
    spot_wait wait = spot_wait_until(&next, &tf_null, next.deadline, nodes_progress, NULL);
    spot_set_deadline(op, spot_deadline(state, "delete", SPOT_DEFAULT_TIMEOUT));
    if (op->call->failed || wait.end == SPOT_WAIT_DONE || spot_is_gone(wait.last_poll))
        return !op->call->failed;
    return tf_error(op->call, NULL, "The next pool is not ready",
                    "The %s is kept, because its successor \"%s\" %s. Run again to wait for that, "
                    "or replace the "
                    "successor by a pool that can become ready.",
                    spot_subject(op), next.name, wait.how_far ? wait.how_far : "could not be read");
}

const spot_feature spot_node_readiness = {
    .fields = fields,
    .wants_wait = wants_wait,
    .check_plan = check_plan,
    .progress = progress,
    .report_wait_result = report_wait_result,
    .before_delete = before_delete,
};
