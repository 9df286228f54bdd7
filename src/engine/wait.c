#include "engine/wait.h"

#include "engine/find.h"

tf_millis spot_deadline(const tf_value *state, const char *step, tf_millis default_span) {
    const char *text = tf_text(tf_get(tf_get(state, "timeouts"), step));
    if (text) tf_duration_parse(&default_span, text);
    return tf_now() + default_span;
}

tf_millis spot_wanted_wait(const spot_op *op, const tf_value *planned) {
    tf_millis longest = 0;
    FOR_EACH_HOOK (feature, op->kind, wants_wait) {
        tf_millis span = feature->wants_wait(planned);
        if (span > longest) longest = span;
    }
    return longest;
}

tf_millis spot_default_write_timeout(const spot_op *op, const tf_value *planned) {
    tf_millis wanted = spot_wanted_wait(op, planned);
    return wanted ? wanted : SPOT_DEFAULT_TIMEOUT;
}

tf_millis spot_write_deadline(const spot_op *op, const tf_value *planned, const char *step) {
    return spot_deadline(planned, step, spot_default_write_timeout(op, planned));
}

tf_millis spot_delete_deadline(const tf_value *state) {
    return tf_stopped() ? tf_now() + 5 * TF_SECOND
                        : spot_deadline(state, "delete", SPOT_DEFAULT_TIMEOUT);
}

typedef struct {
    const spot_op *op;
    spot_progress *progress;
    const void *context;
} waiter;

static const char *progress_of(const spot_api *api, const tf_value *object, void *context) {
    const waiter *work = context;
    spot_op poll = *work->op;
    poll.api = *api;
    poll.arena = api->arena;
    return work->progress(&poll, object, work->context);
}

static spot_result with_parent(const spot_api *api, spot_result polled, tf_millis since,
                               void *work) {
    return spot_with_parent(((waiter *)work)->op, api, polled, since);
}

spot_wait spot_wait_until(const spot_op *op, const tf_value *object, tf_millis deadline,
                          spot_progress *progress, const void *context) {
    const spot_parent *parent = &op->kind->parent;
    bool had_failed = op->call->failed;
    spot_watch watch = {spot_target_of(op),
                        spot_subject(op),
                        deadline,
                        progress_of,
                        with_parent,
                        parent->entries ? parent->plural : NULL,
                        &(waiter){op, progress, context}};
    spot_wait wait = spot_watch_until(&op->api, object, &watch);
    if (op->call->failed && !had_failed) wait.end = SPOT_WAIT_FAILED;
    return wait;
}
