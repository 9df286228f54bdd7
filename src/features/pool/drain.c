#include "features/pool/drain.h"

#include <stdlib.h>
#include <string.h>

#include "api/spot/pools.h"
#include "engine/wait.h"
#include "features/feature_list.h"
#include "rollout/drain.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "drain_before_delete", .type = TF_BOOL, .flags = PROVIDER_ONLY,
     .default_value = &tf_false,
     .doc = "Before the pool is deleted, cordon its nodes and evict their pods, within "
            "`timeouts.delete`. It must be applied before the change that deletes the pool. The "
            "default is `false`."},
    {0},
};
// clang-format on

const spot_feature spot_drain = {.fields = fields};

bool spot_drains(const spot_op *op, const tf_value *state) {
    return spot_get_if_declared(op, state, "drain_before_delete")->truth;
}

/* The delete of a deposed or a removed pool goes by its state, which no edit can reach. */
static bool is_skipped(const spot_op *op) {
    const char *names = getenv("SPOT_SKIP_DRAIN");
    return spot_is_being_deleted(op->live) || (names && strstr(names, op->name));
}

void spot_report_uncordon(spot_op *op) {
    spot_result result = spot_uncordon_pool(&op->api, spot_target_of(op), op->live);
    tf_add_to_error(
        op->call,
        result.status == SPOT_OK
            ? "The pool is kept, and its nodes are uncordoned."
            : tf_format(op->arena,
                        "The pool is kept, but its nodes may still be cordoned (%s). Run: kubectl "
                        "uncordon -l '" SPOT_POOL_LABEL " in (%s)'",
                        result.message,
                        tf_join_texts(op->arena, spot_node_pool_names(op->arena, op->live))));
}

bool spot_drain_if_asked(spot_op *op, const tf_value *state) {
    if (!spot_drains(op, state) || is_skipped(op)) return true;
    spot_result result = spot_drain_pool(&op->api, spot_target_of(op), op->live);
    if (result.status == SPOT_OK) return true;
    tf_error(op->call, NULL, "The pool could not be drained",
             "When %s, the %s %s. Make room for the pods or relax their budgets, and run again. To "
             "delete it with no drain, run once with SPOT_SKIP_DRAIN=%s.",
             result.status == SPOT_CANCELLED ? "the run was interrupted" : "the drain ended",
             spot_subject(op), result.message, op->name);
    spot_report_uncordon(op);
    return false;
}

bool spot_drain_new_pool(spot_op *op, const tf_value *planned) {
    if (!spot_find_field(op->kind->fields, fields[0].name) || !op->live ||
        !spot_servers_held(op->live) || is_skipped(op))
        return true;
    spot_cluster cluster;
    spot_api api = op->api;
    if (!spot_drains(op, planned) &&
        spot_read_pool_nodes(&cluster, &api, spot_target_of(op), op->live).status != SPOT_OK)
        return true;
    api.deadline = spot_delete_deadline(planned);
    spot_result result = spot_drain_pool(&api, spot_target_of(op), op->live);
    if (result.status == SPOT_OK) return true;
    tf_add_to_error(op->call,
                    tf_format(op->arena, "It could not be drained to be deleted again: it %s.",
                              result.message));
    spot_report_uncordon(op);
    return false;
}
