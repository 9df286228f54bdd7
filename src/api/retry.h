#ifndef SPOT_API_RETRY_H
#define SPOT_API_RETRY_H

#include "result.h"

#define SPOT_RETRY_SPAN (2 * TF_MINUTE)

/* Start from `{0}`. */
typedef struct {
    int tries;
} spot_backoff;

/* Sleeps before another try: with jitter, and no less than the server asked. False if that try
 * would come after `deadline`, or the provider is stopping. */
bool spot_back_off(spot_backoff *backoff, tf_millis retry_after, tf_millis deadline);

typedef spot_result spot_attempt(const spot_api *api, void *context);

/* Repeats `attempt` while it is SPOT_TRANSIENT. Only the last try's memory stays in the arena. */
spot_result spot_retry(const spot_api *api, spot_attempt *attempt, void *context);

#endif
