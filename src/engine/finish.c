/* After a write succeeds the object exists, so nothing here may lose it. */
#include <time.h>

#include "lifecycle.h"
#include "wait.h"

static bool has_settled(const tf_value *object, const void *kind) {
    return ((const spot_kind *)kind)->is_settled(object);
}

static const tf_value *wait_until_ready(spot_op *op, const tf_value *object, tf_millis deadline) {
    spot_wait wait = spot_wait_until(op, object, deadline, has_settled, op->kind);
    if (wait.last_poll.status == SPOT_NOT_FOUND) {
        spot_fail_to(op, "wait for", wait.last_poll,
                     "Something else deleted it during the wait. Apply again to make it anew.");
    } else if (wait.end == SPOT_WAIT_INTERRUPTED) {
        /* An error would taint it, and the next apply would destroy it. */
        tf_warning(op->call, NULL, "Stopped waiting",
                   "The run was interrupted before the %s was ready. It is saved in state.",
                   spot_subject(op));
    } else {
        if (wait.last_poll.status != SPOT_OK)
            tf_warning(op->call, NULL, "Lost sight of the object",
                       "The last look at the %s failed: %s", spot_subject(op),
                       wait.last_poll.message);
        op->kind->judge_wait(op, wait.object);
    }
    return wait.object;
}

/* The plan stands; only its unknowns come from the API. Any other drift is for the next read. */
static const tf_value *fill_unknowns(spot_op *op, const tf_value *state, const tf_value *object) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!each->api || tf_is_wholly_known(tf_get(state, each->name))) continue;
        const char *problem;
        const tf_value *value = spot_decode(&problem, op->arena, each, object);
        if (!value)
            tf_warning(op->call, NULL, "Unexpected reply from Spot",
                       "The %s is saved without %s: in Spot's reply, %s.", spot_subject(op),
                       each->name, problem);
        state = tf_with(op->arena, state, each->name, value ? value : &tf_null);
    }
    return state;
}

const tf_value *spot_finish_write(spot_op *op, const tf_value *planned, const tf_value *object,
                                  tf_millis deadline) {
    spot_api brief = op->api;
    brief.retry_until = tf_now() + 10 * TF_SECOND;
    spot_result with_parent = spot_with_parent(op, &brief, spot_success(object), 0);
    if (with_parent.status == SPOT_OK) object = with_parent.body;
    if (op->kind->is_settled && tf_get(planned, "wait_until_ready")->truth)
        object = wait_until_ready(op, object, deadline);

    const tf_value *state = fill_unknowns(op, planned, object);
    if (tf_is_unknown(tf_get(state, "last_updated")))
        state = tf_with(op->arena, state, "last_updated",
                        tf_string(op->arena, tf_timestamp(op->arena, time(NULL))));
    if (tf_is_unknown(tf_get(state, "namespace")))
        state = tf_with(op->arena, state, "namespace", tf_string(op->arena, op->namespace));
    return spot_complete_state(op, state);
}
