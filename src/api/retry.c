#include "retry.h"

#include "tfplugin6/log.h"
#include "tfplugin6/platform.h"

bool spot_back_off(spot_backoff *backoff, tf_millis retry_after, tf_millis deadline) {
    const tf_millis shortest = 250, longest = 10 * TF_SECOND;
    tf_millis ceiling = backoff->tries < 6 ? shortest << backoff->tries : longest;
    uint16_t random;
    tf_random_bytes(&random, sizeof random);
    backoff->tries++;
    tf_millis next = tf_now() + retry_after + ceiling / 2 + random % (ceiling / 2);
    return next <= deadline && tf_sleep_until(next);
}

spot_result spot_retry(const spot_api *api, spot_attempt *attempt, void *context) {
    tf_millis deadline = api->retry_until ? api->retry_until : tf_now() + SPOT_RETRY_SPAN;
    spot_backoff backoff = {0};
    for (bool maybe_acted = false;;) {
        spot_api scratch = spot_scratch(api);
        spot_result result = attempt(&scratch, context);
        maybe_acted |= result.maybe_acted;
        if (result.status != SPOT_TRANSIENT ||
            !spot_back_off(&backoff, result.retry_after, deadline)) {
            if (result.status == SPOT_TRANSIENT && tf_stopped()) result.status = SPOT_CANCELLED;
            result.maybe_acted = maybe_acted;
            tf_arena_merge(api->arena, scratch.arena);
            return result;
        }
        tf_log(TF_LOG_INFO, "trying again after: %s", result.message);
        tf_arena_free(scratch.arena);
    }
}
