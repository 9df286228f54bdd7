#include "engine/await_ready.h"

#include <time.h>

#include "engine/state.h"
#include "engine/wait.h"

typedef struct {
    const tf_change *change;
    const spot_feature **waiting_on; /* NULL while Spot has not yet seen the write. */
} readiness;

static const char *first_progress(spot_op *op, const tf_value *object, const void *context) {
    const readiness *work = context;
    *work->waiting_on = NULL;
    /* No source says that Spot reports this, but it settles the matter where it does. */
    int64_t observed = spot_count_at(object, "status.observedGeneration");
    if (observed && observed < spot_count_at(object, "metadata.generation"))
        return "still had its status from before the change";
    FOR_EACH_HOOK (feature, op->kind, progress) {
        const char *how_far = feature->progress(op, work->change, object);
        *work->waiting_on = feature;
        if (how_far || op->call->failed) return how_far;
    }
    return NULL;
}

/* Where the kind allows it, this is only a warning: an error would taint a new object, and the next
 * apply would destroy it. */
static void report_unfinished(spot_op *op, bool is_error, const char *summary, const char *detail) {
    if (is_error)
        tf_error(op->call, NULL, summary, "%s", detail);
    else
        tf_warning(op->call, NULL, summary, "%s It is saved in state.", detail);
}

bool spot_await_ready(spot_op *op, const tf_change *change, const tf_value **object) {
    if (!spot_wanted_wait(op, change->planned)) return true;
    const spot_feature *waiting_on = NULL;
    spot_wait wait = spot_wait_until(op, *object, op->deadline, first_progress,
                                     &(readiness){change, &waiting_on});
    *object = wait.object;
    if (wait.end == SPOT_WAIT_DONE || op->call->failed) return !op->call->failed;

    const char *subject = spot_subject(op);
    if (spot_is_gone(wait.last_poll))
        spot_fail_to(op, "wait for", wait.last_poll,
                     "Something else deleted it during the wait. Apply again to make it anew.");
    else if (wait.end == SPOT_WAIT_INTERRUPTED)
        report_unfinished(
            op, op->kind->must_be_ready && tf_is_null(change->prior), "Stopped waiting",
            tf_format(op->arena, "The run was interrupted before the %s was ready: it %s.", subject,
                      wait.how_far));
    else if (wait.lost_sight)
        report_unfinished(
            op, op->kind->must_be_ready, "Lost sight of the object",
            tf_format(op->arena,
                      "Time ran out while the %s could not be read (%s). When last seen, it %s.",
                      subject, wait.last_poll.message, wait.how_far));
    else if (waiting_on)
        waiting_on->report_wait_result(op, wait.object, wait.how_far);
    else
        report_unfinished(
            op, op->kind->must_be_ready, "Spot has not acted on the change",
            tf_format(op->arena, "When the wait ended, the %s %s.", subject, wait.how_far));
    return !op->call->failed;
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

const tf_value *spot_state_after_write(spot_op *op, const tf_value *planned,
                                       const tf_value *object) {
    const tf_value *state = fill_unknowns(op, planned, object);
    if (tf_is_unknown(tf_get(state, "last_updated")))
        state = tf_with(op->arena, state, "last_updated",
                        tf_string(op->arena, tf_timestamp(op->arena, time(NULL))));
    if (tf_is_unknown(tf_get(state, "namespace")))
        state = tf_with(op->arena, state, "namespace", tf_string(op->arena, op->namespace));
    FOR_EACH_HOOK (feature, op->kind, after_write) state = feature->after_write(op, state);
    return spot_complete_state(op, state);
}
