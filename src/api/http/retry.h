#pragma once

#include "api/result.h"

#define SPOT_RETRY_SPAN (2 * TF_MINUTE)

/* Start from `{0}`. */
typedef struct {
    int tries;
} spot_backoff;

/* The next pause: from 250 ms, doubling to 10 s, with jitter. */
tf_millis spot_next_pause(spot_backoff *backoff);

/* Sleeps before another try: with jitter, and no less than the server asked. False if that try
 * would come after `deadline`, or the provider is stopping. */
bool spot_back_off(spot_backoff *backoff, tf_millis retry_after, tf_millis deadline);

/* Sleeps until `moment`, or the deadline of `api` if that is sooner. False if the deadline has
 * passed, or the provider is stopping and `api` does not ignore that. */
bool spot_sleep_within(const spot_api *api, tf_millis moment);

/* How long one step may take on the wall clock: `span`, or less if the deadline of `api` is nearer.
 * It is never under 3 s, so that a last try has a chance, also on a clock sped up for tests. */
tf_millis spot_real_time_left(const spot_api *api, tf_millis span);

typedef spot_result spot_attempt(const spot_api *api, void *context);

/* Repeats `attempt` while it is SPOT_TRANSIENT. Only the last try's memory stays in the arena. */
spot_result spot_retry(const spot_api *api, spot_attempt *attempt, void *context);
