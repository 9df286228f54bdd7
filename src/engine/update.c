#include "engine/await_ready.h"
#include "engine/find.h"
#include "engine/lifecycle.h"
#include "engine/patch.h"
#include "engine/plan_type.h"
#include "engine/state.h"
#include "engine/verify.h"
#include "engine/wait.h"
#include "engine/write.h"
#include "tfplugin6/text.h"

/* The plan may be old, so the object is read first. */
static bool is_still_there(spot_op *op) {
    spot_result found = spot_load_live(op);
    if (found.status != SPOT_OK) return spot_fail_to(op, "update", found, NULL);
    return !spot_is_being_deleted(op->live) ||
           tf_error(op->call, NULL, "Cannot update what is being deleted",
                    "Spot is deleting the %s, so nothing was sent. Once it is gone, plan again to "
                    "get a new one.",
                    spot_subject(op));
}

static const tf_value *with_parent_if_needed(const spot_op *op, const tf_value *planned,
                                             const tf_value *object) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!tf_text_equal(each->api, SPOT_FROM_PARENT) ||
            tf_is_wholly_known(tf_get(planned, each->name)))
            continue;
        spot_api brief = spot_limited(&op->api, 10 * TF_SECOND);
        spot_result result = spot_with_parent(op, &brief, spot_success(object), 0);
        return result.status == SPOT_OK ? result.body : object;
    }
    return object;
}

bool spot_update(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_forget_plan(call);
    if (!spot_plan_has_write(change)) {
        *state = change->planned;
        return true;
    }
    spot_op op = spot_op_for(call, change->prior);
    spot_set_deadline(&op, spot_write_deadline(&op, change->planned, "update"));
    spot_edit edit = spot_edit_of(&op, change);
    if (!spot_connect(&op, change->prior) || !is_still_there(&op) ||
        !spot_drop_fields_already_set(&op, &edit) || !spot_prepare_write(&op, &edit))
        return false;

    const tf_value *patch = spot_merge_patch(op.arena, op.kind->fields, &edit);
    const tf_value *object = patch->count ? spot_send_patch(&op, patch) : op.live;
    if (!object) return false;
    if (!spot_verify_patch(state, &op, change, &edit, &object)) {
        *state = spot_complete_state(&op, *state);
        return false;
    }
    object = with_parent_if_needed(&op, change->planned, object);
    spot_await_ready(&op, change, &object);
    *state = spot_state_after_write(&op, change->planned, object);
    return !call->failed;
}
