#include "api/kube/wait.h"

#include "api/cache/list_cache.h"
#include "tfplugin6/log.h"
#include "tfplugin6/text.h"

/* Polls fall on a grid that all waiters share, so that one list can answer them together. */
static tf_millis next_tick(size_t polls, tf_millis deadline) {
    static const tf_millis intervals[] = {250, 250, 500, 500, 1000, 1000, 2000, 2000, 2000, 10000};
    tf_millis interval = intervals[polls < TF_COUNT(intervals) ? polls : TF_COUNT(intervals) - 1];
    tf_millis tick = (tf_now() / interval + 1) * interval;
    return tick < deadline ? tick : deadline;
}

static void count_waiter(const spot_api *api, const spot_watch *watch, int change) {
    spot_count_waiters(api->client, watch->target.collection, change);
    if (watch->also_polled)
        spot_count_waiters(api->client, (spot_collection){.plural = watch->also_polled}, change);
}

/* Only the latest of each thing is kept, so a long wait does not grow. */
typedef struct {
    const spot_api *api;
    const spot_watch *watch;
    spot_wait seen;
    tf_arena *holds_object, *holds_failure, *holds_progress;
    tf_millis seen_at, logged_at;
} polling;

static void replace_arena(tf_arena **holder, tf_arena *arena) {
    tf_arena_free(*holder);
    *holder = arena;
}

static spot_wait_end poll_once(polling *work, bool shared, tf_millis tick) {
    const spot_watch *watch = work->watch;
    spot_target target = watch->target;
    spot_api api = spot_scratch(work->api);
    api.retry_until = api.deadline = watch->deadline;
    spot_result result =
        spot_check_uid(shared ? spot_poll(&api, target.collection, target.name, tick)
                              : spot_get(&api, target.collection, target.name),
                       target.uid);
    if (watch->complete) result = watch->complete(&api, result, tick, watch->context);
    work->seen.last_poll = result;
    replace_arena(result.status == SPOT_OK ? &work->holds_object : &work->holds_failure, api.arena);
    if (result.status == SPOT_OK) {
        work->seen.object = result.body;
        work->seen_at = tf_now();
    }
    if (result.status == SPOT_CANCELLED) return SPOT_WAIT_INTERRUPTED;
    return spot_is_gone(result) ? SPOT_WAIT_FAILED : SPOT_WAIT_DONE;
}

static bool is_finished(polling *work) {
    if (tf_is_null(work->seen.object) || work->seen.last_poll.status != SPOT_OK) return false;
    spot_api poll = spot_scratch(work->api);
    const char *how_far = work->watch->progress(&poll, work->seen.object, work->watch->context);
    bool is_news =
        !tf_text_equal(how_far, work->seen.how_far) || tf_now() - work->logged_at >= TF_MINUTE;
    if (how_far && is_news) {
        tf_log(TF_LOG_INFO, "waiting for the %s, which %s", work->watch->subject, how_far);
        work->logged_at = tf_now();
    }
    work->seen.how_far = how_far;
    replace_arena(&work->holds_progress, poll.arena);
    return !how_far;
}

spot_wait spot_watch_until(const spot_api *api, const tf_value *object, const spot_watch *watch) {
    polling work = {.api = api,
                    .watch = watch,
                    .seen = {.object = object, .last_poll = spot_success(&tf_null)},
                    .holds_object = tf_arena_new(),
                    .holds_failure = tf_arena_new(),
                    .holds_progress = tf_arena_new()};
    spot_wait *seen = &work.seen;
    /* Clean-up after Ctrl-C has a short deadline of its own. */
    bool outlasts_stop = api->ignore_cancel && tf_stopped();
    size_t polls = 0;
    while (seen->end == SPOT_WAIT_DONE && !is_finished(&work)) {
        /* Many waits end at their first poll, so only later ones count towards sharing a list. */
        if (polls == 1) count_waiter(api, watch, 1);
        tf_millis tick = next_tick(polls, watch->deadline);
        bool is_late = polls > 0 && tf_now() >= watch->deadline;
        if (outlasts_stop && !is_late) tf_sleep_through_stop(tick);
        if (is_late)
            seen->end = SPOT_WAIT_TIMED_OUT;
        else if (!outlasts_stop && !tf_sleep_until(tick))
            seen->end = SPOT_WAIT_INTERRUPTED;
        else
            seen->end = poll_once(&work, polls > 0, tick);
        polls++;
    }
    if (polls > 1) count_waiter(api, watch, -1);
    seen->lost_sight = seen->last_poll.status != SPOT_OK &&
                       (!work.seen_at || tf_now() - work.seen_at > 30 * TF_SECOND);
    tf_arena_merge(api->arena, work.holds_object);
    tf_arena_merge(api->arena, work.holds_failure);
    tf_arena_merge(api->arena, work.holds_progress);
    return *seen;
}
