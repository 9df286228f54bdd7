/* A new pool that does not become ready must not be saved as healthy: the next apply would
 * delete the pool that it was to replace. */
#include "api/spot/pools.h"
#include "engine/post.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/wait.h"
#include "engine/write.h"
#include "features/pool/drain.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/steps.h"
#include "tfplugin6/text.h"

/* Without a key there is no telling which pool this one replaces. It may be any of its kind and its
 * cloudspace that has servers, and that this apply has not shown to be new or to stay. */
static bool may_replace_another(const spot_op *op) {
    if (!op->live || spot_key_of(op->live) || !spot_hides_predecessors(op)) return false;
    spot_result pools = spot_list(&op->api, spot_collection_of(op));
    for (size_t i = 0; pools.status == SPOT_OK && i < pools.body->count; i++) {
        const tf_value *pool = pools.body->items[i].value;
        spot_planned_action action = spot_action_for(op, op->kind->plural, spot_name_of(pool));
        if ((action == SPOT_UNSEEN || action == SPOT_IN_STATE) && spot_servers_held(pool) &&
            !spot_is_being_deleted(pool) && !spot_is_autopilot_child(pool) &&
            tf_text_equal(spot_parent_name(op->kind, pool), spot_parent_name(op->kind, op->live)))
            return true;
    }
    return false;
}

static bool still_stands(const spot_op *op, const tf_value *pool) {
    spot_op old = spot_op_for_object(op, pool);
    return !spot_is_gone(spot_load_live(&old)) &&
           spot_action_for(op, op->kind->plural, old.name) != SPOT_DELETING;
}

/* Adds the outcome to the error. False if the pool is still there, and is not being deleted. */
static bool delete_again(spot_op *op, const tf_value *planned, bool has_old_pool) {
    if (!spot_drain_new_pool(op, planned, has_old_pool)) return false;
    op->api = spot_limited(&op->api, tf_stopped() ? 30 * TF_SECOND : SPOT_DEFAULT_TIMEOUT);
    spot_result result = spot_try_delete(op, planned);
    const char *subject = spot_subject(op), *outcome;
    if (result.status != SPOT_OK)
        outcome = tf_format(op->arena, "Deleting it again failed too: %s", result.message);
    else if (tf_is_null(result.body))
        outcome = tf_format(op->arena, "The new %s was deleted again.", subject);
    else
        outcome = tf_format(
            op->arena, "Spot has been asked to delete the new %s, and has not finished.", subject);
    tf_add_to_error(op->call, outcome);
    return result.status == SPOT_OK;
}

/* Without the mark, the create that replaces a tainted pool would take it for lost state. */
static void mark_as_tainted(spot_op *op) {
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_guarded_patch(
        &api, spot_target_of(op),
        tf_with_path(op->arena, &tf_null, SPOT_TAINTED_PATH, tf_string(op->arena, "true")));
}

bool spot_roll_back(spot_op *op, const tf_value *planned, const tf_value *predecessor) {
    op->api = spot_limited(&op->api, tf_stopped() ? 30 * TF_SECOND : SPOT_DEFAULT_TIMEOUT);
    op->api.retry_until = 0;
    op->api.ignore_cancel = true;
    op->live = NULL;
    spot_result now = spot_load_live(op);
    op->live_at = 0;
    bool has_old_pool = predecessor && still_stands(op, predecessor);
    /* With no other pool, its servers may be all that the cluster has. */
    bool can_go = has_old_pool || !spot_keeps_failed_creates(op) || spot_is_gone(now) ||
                  (op->live && !spot_servers_held(op->live)) || may_replace_another(op);
    if (has_old_pool && op->live && spot_autoscales(op->live))
        tf_add_to_error(op->call, "It has taken the autoscaling over already, so it is kept.");
    else if (can_go && delete_again(op, planned, has_old_pool))
        return false;

    /* With no state, the CLI goes back to the old pool, and the next create finds this one. */
    if (has_old_pool) {
        tf_add_to_error(
            op->call,
            tf_format(
                op->arena,
                "The new %s is billed, and is not in state. Apply again, which carries on with it.",
                spot_subject(op)));
        return false;
    }
    spot_explain_unready_object(op);
    if (spot_keeps_failed_creates(op) && tf_text(tf_get(planned, "key"))) mark_as_tainted(op);
    return true;
}
