#include "nodegroup/replacement.h"

#include "engine/plan_type.h"
#include "engine/pulumi.h"
#include "nodegroup/state.h"

/* The second plan of a -replace has no prior state, and gets this from the first. */
static const char has_nodes_key[] = "has_nodes";
/* The first plan saw the old group, and allowed its replacement. */
static const char is_allowed_key[] = "is_allowed_replacement";

bool spot_refuse_group_replacement(spot_op *op, const char *cause) {
    return tf_error(op->call, NULL, "A node group that has nodes cannot be replaced",
                    "%s would delete the %s and make it again, and take its nodes away in between. "
                    "Nothing was changed.\n\nFor new nodes, change rotation_trigger.%s For another "
                    "key, add a second group, apply, and then remove this one. %s",
                    cause, spot_subject(op), spot_note_on_taint(op),
                    spot_how_to_destroy_despite_plan(op));
}

bool spot_check_forced_replacement(spot_op *op) {
    return op->plan.type != SPOT_PLAN_FORCED_REPLACE ||
           !tf_private_get(op->call, has_nodes_key)->truth ||
           spot_refuse_group_replacement(op, "This plan");
}

void spot_note_group_plan(const spot_op *op, const tf_change *change) {
    tf_private_set(op->call, has_nodes_key, spot_servers_in(change->prior) ? &tf_true : &tf_null);
    tf_private_set(op->call, is_allowed_key,
                   op->plan.type == SPOT_PLAN_REPLACE_AGAIN ? &tf_true : &tf_null);
}

bool spot_check_group_delete(spot_op *op, const tf_value *state) {
    return !spot_is_deleted_first(op) || tf_private_get(op->call, is_allowed_key)->truth ||
           !spot_servers_in(state) || spot_refuse_group_replacement(op, "This apply");
}
