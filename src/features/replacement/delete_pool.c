/* Deletes a pool, which may be the second half of a rollout. create_pool.c has the first. */
#include "api/spot/pools.h"
#include "engine/record.h"
#include "engine/wait.h"
#include "engine/write.h"
#include "features/feature_list.h"
#include "features/pool/drain.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/steps.h"
#include "features/replacement/unfinished_rollout.h"
#include "rollout/nodes.h"

/* A replacement that deletes first starts from this pool's count. Of several, the newest served. */
static void note_deletion(const spot_op *op, const tf_value *state) {
    const char *key = spot_scoped_key(op, state);
    const tf_value *earlier = spot_deleted_holder(op, key);
    if (!earlier || !spot_is_successor(earlier, op->live))
        spot_note_deleted_holder(op, key, op->live);
    spot_set_action(op, op->name, SPOT_DELETING);
}

/* After a killed run, the CLI can delete a pool whose successor nobody has waited for. */
static bool await_successor(spot_op *op, const tf_value *state) {
    if (!spot_get_if_declared(op, state, "wait_for_nodes")->truth || !spot_key_of(op->live))
        return true;
    const tf_value *successor = spot_unfinished_successor(op, &op->api);
    if (!successor)
        return tf_error(
            op->call, NULL, "Cannot list the pools",
            "The %s is kept, since it may have a successor that is not ready. Run again.",
            spot_subject(op));
    if (tf_is_null(successor)) return true;
    spot_op next = spot_op_for_object(op, successor);
    spot_planned_action action = spot_action_for(op, op->kind->plural, next.name);
    if (action == SPOT_CREATED || action == SPOT_GONE) return true;

    spot_set_deadline(&next, spot_deadline(state, "create", SPOT_NODE_TIMEOUT));
    spot_result ready = spot_await_nodes(&next.api, spot_target_of(&next));
    spot_set_deadline(op, spot_delete_deadline(state));
    return ready.status == SPOT_OK || spot_is_gone(ready) ||
           tf_error(
               op->call, NULL, "The next pool is not ready",
               "The %s is kept, because its successor \"%s\" %s. Run again to wait for that, or "
               "replace the successor by a pool that can become ready.",
               spot_subject(op), next.name, ready.message);
}

/* In an apply, Terraform plans the delete of a deposed pool again, and of no other. Pulumi has
 * planned the replacement in the same process, and made it unless it deletes first. */
static bool was_replaced(const spot_op *op) {
    spot_planned_action action = spot_action_for(op, op->kind->plural, op->name);
    return action == SPOT_DESTROYED || (action == SPOT_REPLACED && op->plan.phase == SPOT_APPLYING);
}

static bool has_keyed_successor(const spot_op *op, const tf_value *state) {
    if (!spot_drains(op, state) || !spot_key_of(op->live)) return false;
    const tf_value *successor = spot_unfinished_successor(op, &op->api);
    return successor && !tf_is_null(successor) &&
           spot_action_for(op, op->kind->plural, spot_name_of(successor)) != SPOT_GONE;
}

bool spot_delete_pool(spot_op *op, const tf_value *state) {
    if (spot_group_of(op->live)) {
        tf_warning(op->call, NULL, "Kept, since a node group has adopted it",
                   "The %s now belongs to the node group \"%s\", so it was only removed from this "
                   "resource's state.",
                   spot_subject(op), spot_group_of(op->live));
        return true;
    }
    /* 1. Keep it if its replacement failed, or under strict has not been made. */
    if (!spot_check_strict_delete(op, state) || !spot_check_no_failed_successor(op, state))
        return false;
    bool has_successor = was_replaced(op) || has_keyed_successor(op, state);
    note_deletion(op, state);
    /* 2. Wait for a successor's nodes, and move the pods. */
    if (!await_successor(op, state) || !spot_drain_if_asked(op, state, has_successor)) return false;
    /* 3. Delete it, or else let its nodes take pods again. */
    bool is_kept;
    if (spot_delete_object(op, state, &is_kept)) return true;
    if (is_kept && spot_drains(op, state)) spot_report_uncordon(op);
    return false;
}

const spot_workflows spot_pool_workflows = {spot_plan_key_check, spot_create_pool, spot_delete_pool,
                                            spot_find_by_key, spot_key_and_name};
