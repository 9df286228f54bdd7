/* A new pool that does not become ready must not be saved as healthy: the next apply would
 * delete the pool that it was to replace. */
#include "fate.h"
#include "feature_list.h"
#include "pools.h"
#include "pulumi.h"

static bool predecessor_still_stands(spot_op *op) {
    if (op->predecessor_stands) {
        spot_op old = spot_op_for_object(op, op->predecessor);
        op->predecessor_stands = !spot_is_gone(spot_load_live(&old));
        return op->predecessor_stands;
    }
    /* Without a key there is no telling which pool this one replaces. It may be any that this apply
     * has opened, and has neither updated nor deleted. */
    const tf_value *names = spot_names_with_fate(op, op->kind->plural);
    for (size_t i = 0; i < names->count; i++)
        if (spot_fate_of(op, op->kind->plural, names->items[i].value->text) == SPOT_IN_STATE)
            return true;
    return false;
}

/* Otherwise its servers may be all that the cluster has, so it stays, tainted. */
static bool undoes_create(spot_op *op) {
    if (predecessor_still_stands(op) || !spot_keeps_failed_creates(op)) return true;
    op->live = NULL;
    spot_result now = spot_load_live(op);
    return spot_is_gone(now) || (now.status == SPOT_OK && !spot_servers_held(now.body));
}

const spot_feature spot_rollback = {.undoes_create = undoes_create};
