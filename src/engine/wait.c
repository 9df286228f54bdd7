#include "wait.h"

#include "find.h"
#include "list_cache.h"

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

/* Polls fall on a grid that all waiters share, so that one list can answer them together. */
static tf_millis next_tick(size_t polls, tf_millis deadline) {
    static const tf_millis intervals[] = {250, 250, 500, 500, 1000, 1000, 2000, 2000, 2000, 10000};
    tf_millis interval = intervals[polls < TF_COUNT(intervals) ? polls : TF_COUNT(intervals) - 1];
    tf_millis tick = (tf_now() / interval + 1) * interval;
    return tick < deadline ? tick : deadline;
}

static void count_waiter(const spot_op *op, int change) {
    spot_count_waiters(op->api.client, spot_collection_of(op), change);
    if (op->kind->parent.is_read)
        spot_count_waiters(op->api.client,
                           (spot_collection){op->kind->parent.plural, op->namespace}, change);
}

/* Only the last object and the last failure are kept, so a long wait does not grow. */
typedef struct {
    spot_wait seen;
    tf_arena *holds_object, *holds_failure;
} watch;

static spot_wait_end poll_once(watch *work, const spot_op *op, bool shared, tf_millis tick,
                               tf_millis deadline) {
    spot_api api = spot_scratch(&op->api);
    api.retry_until = deadline;
    spot_result result = shared ? spot_poll(&api, spot_collection_of(op), op->name, tick)
                                : spot_get(&api, spot_collection_of(op), op->name);
    work->seen.last_poll = result = spot_with_parent(op, &api, result, tick);
    tf_arena **holder = result.status == SPOT_OK ? &work->holds_object : &work->holds_failure;
    tf_arena_free(*holder);
    *holder = api.arena;
    if (result.status == SPOT_OK) work->seen.object = result.body;
    if (result.status == SPOT_CANCELLED) return SPOT_WAIT_INTERRUPTED;
    /* Retries end only at the deadline. */
    if (result.status == SPOT_TRANSIENT) return SPOT_WAIT_TIMED_OUT;
    return result.status == SPOT_OK ? SPOT_WAIT_DONE : SPOT_WAIT_FAILED;
}

static bool is_finished(const spot_op *op, const tf_value *object, spot_progress *progress,
                        const void *context) {
    if (tf_is_null(object)) return false;
    spot_op poll = *op;
    poll.api = spot_scratch(&op->api);
    poll.arena = poll.api.arena;
    bool finished = !progress(&poll, object, context);
    tf_arena_free(poll.arena);
    return finished;
}

spot_wait spot_wait_until(const spot_op *op, const tf_value *object, tf_millis deadline,
                          spot_progress *progress, const void *context) {
    watch work = {
        {.object = object, .last_poll = spot_success(&tf_null)}, tf_arena_new(), tf_arena_new()};
    spot_wait *seen = &work.seen;
    size_t polls = 0;
    while (seen->end == SPOT_WAIT_DONE && !is_finished(op, seen->object, progress, context)) {
        /* Many waits end at their first poll, so only later ones count towards sharing a list. */
        if (polls == 1) count_waiter(op, 1);
        tf_millis tick = next_tick(polls, deadline);
        if (polls > 0 && tf_now() >= deadline)
            seen->end = SPOT_WAIT_TIMED_OUT;
        else if (!tf_sleep_until(tick))
            seen->end = SPOT_WAIT_INTERRUPTED;
        else
            seen->end = poll_once(&work, op, polls > 0, tick, deadline);
        polls++;
    }
    if (polls > 1) count_waiter(op, -1);
    tf_arena_merge(op->arena, work.holds_object);
    tf_arena_merge(op->arena, work.holds_failure);
    return *seen;
}
