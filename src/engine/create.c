#include "fate.h"
#include "finish.h"
#include "lifecycle.h"
#include "patch.h"
#include "post.h"
#include "pulumi.h"
#include "state.h"
#include "verify.h"
#include "wait.h"
#include "write.h"

/* Brings an object that an earlier run made for this same create into line with today's plan. */
static const tf_value *resume(spot_op *op, spot_edit edit) {
    spot_set_fate(op, op->name, SPOT_CREATED);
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

/* Adds to the error what became of the new object, and returns whether it belongs in state. */
static bool clean_up_failed_create(spot_op *op, const tf_value *planned) {
    const char *subject = spot_subject(op);
    op->api = spot_limited(&op->api, tf_stopped() ? 30 * TF_SECOND : SPOT_DEFAULT_TIMEOUT);
    op->api.retry_until = 0;
    op->api.ignore_cancel = true;
    op->live_at = 0;
    if (should_undo(op)) {
        spot_result result =
            spot_delete_and_wait(op, spot_deadline(planned, "delete", SPOT_DEFAULT_TIMEOUT));
        if (result.status == SPOT_OK) {
            tf_add_to_error(op->call,
                            tf_format(op->arena, "The new %s was deleted again.", subject));
            return false;
        }
        tf_add_to_error(op->call,
                        tf_format(op->arena, "Deleting it again failed too: %s", result.message));
    }
    /* With no state, the CLI goes back to the predecessor, and the next create finds this one. */
    if (op->predecessor_stands) {
        tf_add_to_error(op->call,
                        tf_format(op->arena,
                                  "The new %s is billed, and is not in state. Apply again, "
                                  "which carries on with it, or delete it in the Spot console.",
                                  subject));
        return false;
    }
    tf_add_to_error(op->call, tf_format(op->arena, "The %s was made, and is billed. %s", subject,
                                        spot_what_follows_a_failed_create(op)));
    if (spot_keeps_failed_creates(op)) {
        FOR_EACH_HOOK (feature, op->kind, after_tainted_create)
            feature->after_tainted_create(op, planned);
    }
    return true;
}

bool spot_create(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_op op = spot_op_for(call, &tf_null);
    spot_set_deadline(&op, spot_write_deadline(&op, change->planned, "create"));
    if (op.kind->name_argument) op.name = tf_text(tf_get(change->planned, op.kind->name_argument));
    spot_edit edit = spot_edit_of(&op, change);
    if (!spot_connect(&op, &tf_null) || !spot_prepare_write(&op, &edit)) return false;

    const tf_value *object = op.live ? resume(&op, edit) : spot_post(&op, edit.after);
    if (!object) return false;
    op.uid = spot_uid_of(object);
    op.written_at = tf_now();
    bool is_ready = spot_verify_create(&op, edit.after, object) && make_ready(&op, change, &object);
    if (is_ready || clean_up_failed_create(&op, change->planned))
        *state = spot_state_after_write(&op, change->planned, object);
    return is_ready;
}
