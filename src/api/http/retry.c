#include "api/http/retry.h"

#include "tfplugin6/log.h"
#include "tfplugin6/platform.h"

tf_millis spot_next_pause(spot_backoff *backoff) {
    const tf_millis shortest = 250, longest = 10 * TF_SECOND;
    tf_millis ceiling = backoff->tries < 6 ? shortest << backoff->tries : longest;
    uint16_t random;
    tf_random_bytes(&random, sizeof random);
    backoff->tries++;
    return ceiling / 2 + random % (ceiling / 2);
}

bool spot_back_off(spot_backoff *backoff, tf_millis retry_after, tf_millis deadline) {
    tf_millis next = tf_now() + retry_after + spot_next_pause(backoff);
    return next <= deadline && tf_sleep_until(next);
}

bool spot_sleep_within(const spot_api *api, tf_millis moment) {
    if (api->deadline && api->deadline < moment) moment = api->deadline;
    if (api->ignore_cancel)
        tf_sleep_through_stop(moment);
    else if (!tf_sleep_until(moment))
        return false;
    return !api->deadline || tf_now() < api->deadline;
}

tf_millis spot_real_time_left(const spot_api *api, tf_millis span) {
    const tf_millis shortest = 3 * TF_SECOND;
    if (api->deadline && api->deadline - tf_now() < span) span = api->deadline - tf_now();
    return tf_real_span(span) < shortest ? shortest : tf_real_span(span);
}

static bool pause_before_retry(const spot_api *api, spot_backoff *backoff, spot_result result,
                               tf_millis deadline) {
    /* A caller that came late to an outage gives up when the first one does. */
    if (!api->retry_until && result.retry_until && result.retry_until < deadline)
        deadline = result.retry_until;
    if (!api->ignore_cancel) return spot_back_off(backoff, result.retry_after, deadline);
    tf_millis next = tf_now() + result.retry_after + spot_next_pause(backoff);
    if (next > deadline) return false;
    tf_sleep_through_stop(next);
    return true;
}

spot_result spot_retry(const spot_api *api, spot_attempt *attempt, void *context) {
    tf_millis deadline = api->retry_until ? api->retry_until : tf_now() + SPOT_RETRY_SPAN;
    if (api->deadline && api->deadline < deadline) deadline = api->deadline;
    spot_backoff backoff = {0};
    for (bool maybe_acted = false;;) {
        spot_api scratch = spot_scratch(api);
        spot_result result = attempt(&scratch, context);
        maybe_acted |= result.maybe_acted;
        if (result.status != SPOT_TRANSIENT ||
            !pause_before_retry(api, &backoff, result, deadline)) {
            if (result.status == SPOT_TRANSIENT && tf_stopped() && !api->ignore_cancel)
                result.status = SPOT_CANCELLED;
            result.maybe_acted = maybe_acted;
            tf_arena_merge(api->arena, scratch.arena);
            return result;
        }
        tf_log(TF_LOG_INFO, "trying again after: %s", result.message);
        tf_arena_free(scratch.arena);
    }
}
