/* Many requests to a cluster, side by side. A hosted control plane is small, so only a few are in
 * flight, and fewer after it says that they are too many. */
#pragma once

#include "api/result.h"

/* What is learnt from one batch for the next. Start from `{0}`. */
typedef struct {
    int width;
} spot_throttle;

/* It runs on many threads. The arena of `api` lasts until the result is copied. */
typedef spot_result spot_batch_request(const spot_api *api, size_t index, void *context);

/* The results of `count` requests, in the arena. Each gets a few tries if it fails in passing, but
 * a disruption budget's refusal gets one. None begins after the deadline of `api`, or after Ctrl-C:
 * those are SPOT_CANCELLED.
 */
spot_result *spot_send_batch(spot_throttle *throttle, const spot_api *api, size_t count,
                             spot_batch_request *send, void *context);
