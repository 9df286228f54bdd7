#include "engine/await_ready.h"
#include "engine/lifecycle.h"
#include "engine/patch.h"
#include "engine/planned_action.h"
#include "engine/post.h"
#include "engine/pulumi.h"
#include "engine/state.h"
#include "engine/verify.h"
#include "engine/wait.h"
#include "engine/write.h"

/* Brings an object that an earlier run made for this same create into line with today's plan. */
static const tf_value *resume(spot_op *op, spot_edit edit) {
    spot_set_action(op, op->name, SPOT_CREATED);
    spot_note_made(op);
    edit.before = spot_state_of(op, op->live, &tf_null);
    if (!edit.before) return NULL;
    const tf_value *patch = spot_merge_patch(op->arena, op->kind->fields, &edit);
    return patch->count ? spot_send_patch(op, patch) : op->live;
}

static bool make_ready(spot_op *op, const tf_change *change, const tf_value **object) {
    if (!spot_await_ready(op, change, object)) return false;
    FOR_EACH_HOOK (feature, op->kind, finish_create) {
        if (!feature->finish_create(op, change, object)) return false;
    }
    return true;
}

static bool should_undo(spot_op *op) {
    FOR_EACH_HOOK (feature, op->kind, undoes_create) {
        if (feature->undoes_create(op)) return true;
    }
    return false;
}

/* Adds the outcome to the error. False if the object is still there, and is not being deleted. */
static bool undo(spot_op *op, const tf_value *planned) {
    /* After Ctrl-C, each step gets only a moment. */
    const tf_millis moment = 5 * TF_SECOND;
    op->deadline =
        tf_stopped() ? tf_now() + moment : spot_deadline(planned, "delete", SPOT_DEFAULT_TIMEOUT);
    FOR_EACH_HOOK (feature, op->kind, before_undo) {
        if (!feature->before_undo(op, planned)) return false;
    }
    op->api = spot_limited(&op->api, tf_stopped() ? 30 * TF_SECOND : SPOT_DEFAULT_TIMEOUT);
    spot_result result = spot_delete_and_wait(
        op,
        tf_stopped() ? tf_now() + moment : spot_deadline(planned, "delete", SPOT_DEFAULT_TIMEOUT));
    const char *subject = spot_subject(op);
    tf_add_to_error(
        op->call, result.status != SPOT_OK
                      ? tf_format(op->arena, "Deleting it again failed too: %s", result.message)
                  : tf_is_null(result.body)
                      ? tf_format(op->arena, "The new %s was deleted again.", subject)
                      : tf_format(op->arena,
                                  "Spot has been asked to delete the new %s, and has not finished.",
                                  subject));
    return result.status == SPOT_OK;
}

/* Adds to the error what became of the new object, and returns whether it belongs in state. */
static bool clean_up_failed_create(spot_op *op, const tf_value *planned) {
    const char *subject = spot_subject(op);
    op->api = spot_limited(&op->api, tf_stopped() ? 30 * TF_SECOND : SPOT_DEFAULT_TIMEOUT);
    op->api.retry_until = 0;
    op->api.ignore_cancel = true;
    op->live_at = 0;
    if (should_undo(op) && undo(op, planned)) return false;
    /* With no state, the CLI goes back to the predecessor, and the next create finds this one. */
    if (op->predecessor_stands) {
        tf_add_to_error(op->call,
                        tf_format(op->arena,
                                  "The new %s is billed, and is not in state. Apply again, "
                                  "which carries on with it.",
                                  subject));
        return false;
    }
    tf_add_to_error(op->call, tf_format(op->arena, "The %s was made, and is billed. %s", subject,
                                        spot_what_follows_a_failed_create(op)));
    return true;
}

static bool create(const tf_value **state, spot_op *op, const tf_change *change) {
    spot_edit edit = spot_edit_of(op, change);
    if (!spot_connect(op, &tf_null) || !spot_prepare_write(op, &edit)) return false;

    const tf_value *object = op->live ? resume(op, edit) : spot_post(op, edit.after);
    if (!object) return false;
    op->uid = spot_uid_of(object);
    op->written_at = tf_now();
    spot_note_made(op);
    bool is_ready = spot_verify_create(op, edit.after, object) && make_ready(op, change, &object);
    if (is_ready || clean_up_failed_create(op, change->planned))
        *state = spot_state_after_write(op, change->planned, object);
    return is_ready;
}

bool spot_create(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_forget_first_plan(call);
    spot_op op = spot_op_for(call, &tf_null);
    spot_set_deadline(&op, spot_write_deadline(&op, change->planned, "create"));
    if (op.kind->name_argument) op.name = tf_text(tf_get(change->planned, op.kind->name_argument));
    if (create(state, &op, change)) return true;
    bool is_tainted = !tf_is_null(*state) && spot_keeps_failed_creates(&op);
    FOR_EACH_HOOK (feature, op.kind, after_failed_create)
        feature->after_failed_create(&op, change->planned, is_tainted);
    return false;
}
