#include "engine/write.h"

#include "engine/record.h"
#include "engine/wait.h"

static spot_refusal explain(void *context, spot_result result, const tf_value *written) {
    spot_op *op = context;
    if (spot_means_not_now(result)) return spot_not_now;
    if (!spot_is_refusal(result)) return (spot_refusal){0};
    FOR_EACH_HOOK (feature, op->kind, explain_refusal) {
        spot_refusal refusal = feature->explain_refusal(op, written, result.message);
        if (refusal.advice || refusal.retry_for) return refusal;
    }
    return (spot_refusal){0};
}

spot_writer spot_writer_for(spot_op *op) {
    return (spot_writer){.api = op->api, .explain = explain, .context = op};
}

const tf_value *spot_send_patch(spot_op *op, const tf_value *patch) {
    spot_writer writer = spot_writer_for(op);
    spot_result result = spot_patch_until_taken(&writer, spot_target_of(op), patch);
    op->written_at = tf_now();
    if (result.status == SPOT_OK) return result.body;
    spot_fail_to(op, "update", result, writer.refusal.advice);
    return NULL;
}

spot_result spot_try_delete(spot_op *op, const tf_value *state) {
    spot_writer writer = spot_writer_for(op);
    spot_result result =
        spot_delete_and_wait(&writer, spot_target_of(op), spot_delete_deadline(state));
    if (result.status == SPOT_OK && tf_is_null(result.body))
        spot_set_action(op, op->name, SPOT_GONE);
    return result;
}

bool spot_delete_object(spot_op *op, const tf_value *state, bool *is_kept) {
    /* The steps before may have taken long, and the deletion gets the whole timeout. */
    spot_set_deadline(op, spot_delete_deadline(state));
    spot_result result = spot_try_delete(op, state);
    *is_kept = result.status != SPOT_OK;
    if (*is_kept) return spot_fail_to(op, "delete", result, NULL);
    return tf_is_null(result.body) ||
           tf_error(
               op->call, NULL, "Deletion has not finished",
               "Spot is still deleting the %s, and %s. It stays in state until it is gone: run "
               "again to wait for that.",
               spot_subject(op),
               tf_stopped() ? "the run was interrupted" : "timeouts.delete ran out");
}
