/* A refresh. */
#include "engine/find.h"
#include "engine/lifecycle.h"
#include "engine/record.h"
#include "engine/state.h"

bool spot_read(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, *state);
    spot_note_refresh(&op);
    if (!op.api.client) return spot_warn_not_refreshed(&op);
    if (!spot_connect(&op, *state)) return false;
    spot_result result = spot_check_uid(spot_fetch_object(&op), op.uid);
    if (result.status == SPOT_NOT_FOUND) {
        if (tf_is_null(tf_get(*state, "namespace")))
            tf_warning(
                call, NULL, "Not found, and its organisation is not recorded",
                "There is no %s in %s. State from rackerlabs/spot does not say which "
                "organisation an object is in. If you did not delete it, do not apply: check "
                "that the token is for the right one.",
                spot_subject(&op), op.namespace);
        spot_set_action(&op, op.name, SPOT_GONE);
        *state = &tf_null;
        return true;
    }
    if (result.status != SPOT_OK) return spot_fail_to(&op, "read", result, NULL);
    spot_warn_if_being_deleted(&op, result.body);
    const tf_value *fresh = spot_state_of(&op, result.body, *state);
    if (!fresh) return false;
    *state = fresh;
    FOR_EACH_HOOK (feature, op.kind, check_health) {
        if (!spot_is_being_deleted(result.body)) feature->check_health(&op, result.body, fresh);
    }
    return true;
}
