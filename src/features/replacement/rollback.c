/* A new pool that does not become ready must not be saved as healthy: the next apply would
 * delete the pool that it was to replace. */
#include "api/spot/pools.h"
#include "engine/planned_action.h"
#include "engine/pulumi.h"
#include "features/feature_list.h"
#include "features/replacement/pool_key.h"
#include "tfplugin6/text.h"

/* Without a key there is no telling which pool this one replaces. It may be any of its kind and its
 * cloudspace that has servers, and that this apply has not shown to be new or to stay. */
static bool may_replace_another(spot_op *op) {
    if (spot_load_live(op).status != SPOT_OK || spot_key_of(op->live)) return false;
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

static bool predecessor_still_stands(spot_op *op) {
    if (op->predecessor_stands) {
        spot_op old = spot_op_for_object(op, op->predecessor);
        op->predecessor_stands = !spot_is_gone(spot_load_live(&old)) &&
                                 spot_action_for(op, op->kind->plural, old.name) != SPOT_DELETING;
        return op->predecessor_stands;
    }
    return spot_hides_predecessors(op) && may_replace_another(op);
}

/* Otherwise its servers may be all that the cluster has, so it stays, tainted. */
static bool undoes_create(spot_op *op) {
    if (predecessor_still_stands(op) || !spot_keeps_failed_creates(op)) return true;
    op->live = NULL;
    spot_result now = spot_load_live(op);
    return spot_is_gone(now) || (now.status == SPOT_OK && !spot_servers_held(now.body));
}

/* An earlier run gave the new pool the autoscaler, so it was ready then, and serves. */
static bool before_undo(spot_op *op, const tf_value *planned) {
    (void)planned;
    op->live = NULL;
    spot_load_live(op);
    if (!op->predecessor_stands || !op->live || !spot_autoscales(op->live)) return true;
    tf_add_to_error(op->call, "It has taken the autoscaling over already, so it is kept.");
    return false;
}

const spot_feature spot_rollback = {.undoes_create = undoes_create, .before_undo = before_undo};
