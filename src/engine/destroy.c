#include "engine/lifecycle.h"
#include "engine/planned_action.h"
#include "engine/wait.h"
#include "engine/write.h"

static bool delete_live_object(spot_op *op, const tf_value *state) {
    FOR_EACH_HOOK (feature, op->kind, before_delete) {
        if (!feature->before_delete(op, state)) return false;
    }
    /* The steps before may have taken long, and the deletion gets the whole timeout. */
    spot_set_deadline(op, spot_deadline(state, "delete", SPOT_DEFAULT_TIMEOUT));
    spot_result result = spot_delete_and_wait(op, op->deadline);
    if (result.status != SPOT_OK) {
        spot_fail_to(op, "delete", result, NULL);
        FOR_EACH_HOOK (feature, op->kind, after_failed_delete)
            feature->after_failed_delete(op, state);
        return false;
    }
    return tf_is_null(result.body) ||
           tf_error(
               op->call, NULL, "Deletion has not finished",
               "Spot is still deleting the %s, and %s. It stays in state until it is gone: run "
               "again to wait for that.",
               spot_subject(op),
               tf_stopped() ? "the run was interrupted" : "timeouts.delete ran out");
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
    *state = &tf_null;
    return true;
}
