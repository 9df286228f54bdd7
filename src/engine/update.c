#include "lifecycle.h"
#include "patch.h"
#include "refusal.h"
#include "wait.h"

/* Returns the object, or NULL after reporting why not. */
static const tf_value *send_patch(spot_op *op, const tf_value *patch, tf_millis deadline) {
    spot_refusal_retries retries = {.deadline = deadline};
    spot_result result;
    spot_refusal refusal;
    do {
        result = spot_patch(&op->api, spot_collection_of(op), op->name, patch);
        if (result.status == SPOT_OK) return result.body;
        refusal = spot_explain(op, result, patch);
    } while (spot_retry_refusal(&retries, refusal));
    spot_fail_to(op, "update", result, refusal.advice);
    return NULL;
}

bool spot_update(const tf_value **state, tf_call *call, const tf_change *change) {
    if (!spot_plan_has_write(change)) {
        *state = change->planned;
        return true;
    }
    spot_op op = spot_op_for(call, change->prior);
    tf_millis deadline = spot_write_deadline(&op, change->planned, "update");
    spot_edit edit = spot_edit_of(&op, change);
    if (!spot_connect(&op, change->prior) || !spot_drop_fields_already_set(&op, &edit))
        return false;
    if (!spot_prepare_write(&op, &edit)) return false;

    const tf_value *patch = spot_merge_patch(op.arena, op.kind->fields, &edit), *object = NULL;
    if (patch->count)
        object = send_patch(&op, patch, deadline);
    else if (spot_read_live(&op, change->prior))
        object = op.live;
    if (object) *state = spot_finish_write(&op, change, object, deadline);
    return !call->failed;
}
