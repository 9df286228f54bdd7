#include "engine/wait.h"

#include "api/cache/list_cache.h"
#include "engine/find.h"
#include "tfplugin6/log.h"
#include "tfplugin6/text.h"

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
    if (op->kind->parent.entries) spot_count_waiters(op->api.client, spot_parents_of(op), change);
}

/* Only the latest of each thing is kept, so a long wait does not grow. */
typedef struct {
    spot_wait seen;
    tf_arena *holds_object, *holds_failure, *holds_progress;
    tf_millis seen_at, logged_at;
} watch;

static void replace_arena(tf_arena **holder, tf_arena *arena) {
    tf_arena_free(*holder);
    *holder = arena;
}

static spot_wait_end poll_once(watch *work, const spot_op *op, bool shared, tf_millis tick,
                               tf_millis deadline) {
    spot_api api = spot_scratch(&op->api);
    api.retry_until = api.deadline = deadline;
    spot_result result = shared ? spot_poll(&api, spot_collection_of(op), op->name, tick)
                                : spot_get(&api, spot_collection_of(op), op->name);
    result = spot_with_parent(op, &api, spot_check_uid(result, op->uid), tick);
    work->seen.last_poll = result;
    replace_arena(result.status == SPOT_OK ? &work->holds_object : &work->holds_failure, api.arena);
    if (result.status == SPOT_OK) {
        work->seen.object = result.body;
        work->seen_at = tf_now();
    }
    if (result.status == SPOT_CANCELLED) return SPOT_WAIT_INTERRUPTED;
    return spot_is_gone(result) ? SPOT_WAIT_FAILED : SPOT_WAIT_DONE;
}

static bool is_finished(watch *work, const spot_op *op, spot_progress *progress,
                        const void *context) {
    if (tf_is_null(work->seen.object) || work->seen.last_poll.status != SPOT_OK) return false;
    spot_op poll = *op;
    poll.api = spot_scratch(&op->api);
    poll.arena = poll.api.arena;
    const char *how_far = progress(&poll, work->seen.object, context);
    bool is_news =
        !tf_text_equal(how_far, work->seen.how_far) || tf_now() - work->logged_at >= TF_MINUTE;
    if (how_far && is_news) {
        tf_log(TF_LOG_INFO, "waiting for the %s, which %s", spot_subject(&poll), how_far);
        work->logged_at = tf_now();
    }
    work->seen.how_far = how_far;
    replace_arena(&work->holds_progress, poll.arena);
    return !how_far;
}

spot_wait spot_wait_until(const spot_op *op, const tf_value *object, tf_millis deadline,
                          spot_progress *progress, const void *context) {
    watch work = {.seen = {.object = object, .last_poll = spot_success(&tf_null)},
                  .holds_object = tf_arena_new(),
                  .holds_failure = tf_arena_new(),
                  .holds_progress = tf_arena_new()};
    spot_wait *seen = &work.seen;
    bool had_failed = op->call->failed;
    /* Clean-up after Ctrl-C has a short deadline of its own. */
    bool outlasts_stop = op->api.ignore_cancel && tf_stopped();
    size_t polls = 0;
    while (seen->end == SPOT_WAIT_DONE && !is_finished(&work, op, progress, context)) {
        /* Many waits end at their first poll, so only later ones count towards sharing a list. */
        if (polls == 1) count_waiter(op, 1);
        tf_millis tick = next_tick(polls, deadline);
        bool is_late = polls > 0 && tf_now() >= deadline;
        if (outlasts_stop && !is_late) tf_sleep_through_stop(tick);
        if (is_late)
            seen->end = SPOT_WAIT_TIMED_OUT;
        else if (!outlasts_stop && !tf_sleep_until(tick))
            seen->end = SPOT_WAIT_INTERRUPTED;
        else
            seen->end = poll_once(&work, op, polls > 0, tick, deadline);
        polls++;
    }
    if (polls > 1) count_waiter(op, -1);
    if (op->call->failed && !had_failed) seen->end = SPOT_WAIT_FAILED;
    seen->lost_sight = seen->last_poll.status != SPOT_OK &&
                       (!work.seen_at || tf_now() - work.seen_at > 30 * TF_SECOND);
    tf_arena_merge(op->arena, work.holds_object);
    tf_arena_merge(op->arena, work.holds_failure);
    tf_arena_merge(op->arena, work.holds_progress);
    return *seen;
}
