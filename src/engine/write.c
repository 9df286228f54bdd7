#include "engine/write.h"

#include "engine/planned_action.h"
#include "engine/refusal.h"
#include "engine/wait.h"

const tf_value *spot_send_patch(spot_op *op, const tf_value *patch) {
    spot_refusal_retries retries = {.deadline = op->deadline};
    spot_result result;
    spot_refusal refusal;
    do {
        result = spot_guarded_patch(&op->api, spot_target_of(op), patch);
        op->written_at = tf_now();
        if (result.status == SPOT_OK) return result.body;
        refusal = spot_explain(op, result, patch);
    } while (spot_retry_refusal(&retries, refusal));
    spot_fail_to(op, "update", result, refusal.advice);
    return NULL;
}

/* Spot may acknowledge a DELETE and not carry it out, so it is sent again now and then. */
static const char *deletion_progress(spot_op *op, const tf_value *object, const void *context) {
    tf_millis *const *sent_at = context;
    if (spot_is_being_deleted(object)) return "was still being deleted";
    if (tf_now() - **sent_at >= 10 * TF_SECOND) {
        spot_api api = spot_limited(&op->api, 10 * TF_SECOND);
        spot_guarded_delete(&api, spot_target_of(op));
        **sent_at = tf_now();
    }
    return "showed no sign of being deleted";
}

spot_result spot_delete_and_wait(spot_op *op, tf_millis deadline) {
    spot_refusal_retries retries = {.deadline = deadline};
    spot_result result;
    do {
        result = spot_guarded_delete(&op->api, spot_target_of(op));
    } while (spot_retry_refusal(&retries, spot_explain(op, result, &tf_null)));
    if (result.status == SPOT_OK) {
        tf_millis now = tf_now(), *sent_at = &now;
        spot_wait wait = spot_wait_until(op, &tf_null, deadline, deletion_progress, &sent_at);
        result = wait.last_poll;
        if (!spot_is_gone(result) && (wait.end == SPOT_WAIT_INTERRUPTED || !wait.lost_sight)) {
            bool was_ignored = tf_is_present(wait.object) && !spot_is_being_deleted(wait.object);
            return was_ignored ? spot_failure(op->arena, SPOT_TRANSIENT,
                                              "Spot acknowledged each DELETE, but carried none out")
                               : spot_success(&tf_true);
        }
    }
    if (!spot_is_gone(result)) return result;
    spot_set_action(op, op->name, SPOT_GONE);
    return spot_success(&tf_null);
}
