/* After a write succeeds the object exists, so nothing here may lose it. */
#include <time.h>

#include "find.h"
#include "lifecycle.h"
#include "state.h"
#include "wait.h"

static const char *first_progress(spot_op *op, const tf_value *object, const void *change) {
    FOR_EACH_HOOK (feature, op->kind, progress) {
        const char *progress = feature->progress(op, change, object);
        if (progress) return progress;
    }
    return NULL;
}

static const tf_value *wait_for_features(spot_op *op, const tf_change *change,
                                         const tf_value *object, tf_millis deadline) {
    spot_wait wait = spot_wait_until(op, object, deadline, first_progress, change);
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
        FOR_EACH_HOOK (feature, op->kind, report_wait_result) {
            if (!op->call->failed) feature->report_wait_result(op, change, wait.object);
        }
    }
    return wait.object;
}

/* The result must match the plan, so only its unknown values come from the API. */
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

const tf_value *spot_finish_write(spot_op *op, const tf_change *change, const tf_value *object,
                                  tf_millis deadline) {
    spot_api brief = op->api;
    brief.retry_until = tf_now() + 10 * TF_SECOND;
    spot_result with_parent = spot_with_parent(op, &brief, spot_success(object), 0);
    if (with_parent.status == SPOT_OK) object = with_parent.body;
    if (spot_wanted_wait(op, change->planned))
        object = wait_for_features(op, change, object, deadline);

    const tf_value *state = fill_unknowns(op, change->planned, object);
    if (tf_is_unknown(tf_get(state, "last_updated")))
        state = tf_with(op->arena, state, "last_updated",
                        tf_string(op->arena, tf_timestamp(op->arena, time(NULL))));
    if (tf_is_unknown(tf_get(state, "namespace")))
        state = tf_with(op->arena, state, "namespace", tf_string(op->arena, op->namespace));
    return spot_complete_state(op, state);
}
