#include "engine/lifecycle.h"
#include "engine/plan_marker.h"
#include "engine/record.h"
#include "engine/wait.h"
#include "engine/write.h"

static bool delete_live_object(spot_op *op, const tf_value *state) {
    bool is_kept;
    if (spot_protects(op->kind, state)) return spot_fail_protected(op);
    return op->kind->workflows ? op->kind->workflows->destroy(op, state)
                               : spot_delete_object(op, state, &is_kept);
}

bool spot_destroy(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, *state);
    spot_set_deadline(&op, spot_deadline(*state, "delete", SPOT_DEFAULT_TIMEOUT));
    if (!spot_connect(&op, *state)) return false;

    spot_result found = spot_load_live(&op);
    if (found.status == SPOT_NAME_REUSED)
        tf_warning(
            call, NULL, "Another object has its name",
            "The %s in state was already gone. The one that has its name now was left untouched.",
            spot_subject(&op));
    if (found.status == SPOT_OK && spot_was_made_by_this_run(&op)) {
        tf_warning(call, NULL, "Kept, since it is in use",
                   "The %s was to be deleted, but another resource or this one's replacement has "
                   "just taken it over. It stays as it is, under its new place in state.",
                   spot_subject(&op));
        *state = &tf_null;
        return true;
    }
    if (!spot_is_gone(found)) {
        if (found.status != SPOT_OK) return spot_fail_to(&op, "delete", found, NULL);
        if (!delete_live_object(&op, *state)) return false;
    }
    spot_set_action(&op, op.name, SPOT_GONE);
    spot_remove_plan_marker(&op);
    *state = &tf_null;
    return true;
}
