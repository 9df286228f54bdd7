/* Polls one object until it is as wanted. The arena of `api` owns the result. */
#pragma once

#include "api/kube/guarded_writes.h"

typedef enum {
    SPOT_WAIT_DONE,
    SPOT_WAIT_TIMED_OUT,
    SPOT_WAIT_INTERRUPTED,
    SPOT_WAIT_FAILED
} spot_wait_end;

typedef struct {
    spot_wait_end end;
    const tf_value *object; /* As last seen. */
    const char *how_far;    /* What `progress` last said. NULL if the object was never seen. */
    spot_result last_poll;
    bool lost_sight; /* Polls have been failing, so `object` is out of date. */
} spot_wait;

typedef struct {
    spot_target target;
    const char *subject; /* For the log. */
    tf_millis deadline;
    /* Says how far the object has got, such as "had won 1 of 3", or NULL to end the wait. The arena
     * of `api` lasts for this poll only. */
    const char *(*progress)(const spot_api *api, const tf_value *object, void *context);
    /* May add to what a poll read, from reads that began at or after `since`. May be NULL. */
    spot_result (*complete)(const spot_api *api, spot_result polled, tf_millis since,
                            void *context);
    const char *also_polled; /* The plural of what `complete` reads, or NULL. */
    void *context;
} spot_watch;

/* It outlasts every failure of a poll, and is SPOT_WAIT_FAILED if the object is gone. `object` is
 * the latest view so far, or null. */
spot_wait spot_watch_until(const spot_api *api, const tf_value *object, const spot_watch *watch);
