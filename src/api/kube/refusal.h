/* Writes that Spot refuses for a reason that may pass. */
#pragma once

#include "api/http/retry.h"

/* What the caller makes of a refused write. */
typedef struct {
    const char *advice;
    tf_millis retry_for;  /* How long to keep trying, within the deadline. */
    const char *obstacle; /* The name of a pool that is in the way, or NULL. */
} spot_refusal;

/* Terraform runs unrelated changes at once, so what is in the way may be about to go. */
#define SPOT_GRACE (4 * TF_SECOND)
#define SPOT_UNTIL_TIMEOUT (1000 * TF_HOUR)
/* What was in the way may have gone just after the refusal. */
#define SPOT_ONCE_MORE ((tf_millis)-1)
extern const spot_refusal spot_not_now;

/* Start from `{.deadline = ...}`. */
typedef struct {
    tf_millis deadline, first_refused_at, last_retry_for;
    spot_backoff backoff;
    bool tried_once_more;
} spot_refusal_retries;

/* Sleeps and returns true if the write is worth another try. */
bool spot_retry_refusal(spot_refusal_retries *retries, spot_refusal refusal);

/* Sends writes, and asks its owner about each that fails. `written` is null for a delete. */
typedef struct {
    spot_api api;
    spot_refusal (*explain)(void *context, spot_result result, const tf_value *written);
    void *context;
    spot_refusal refusal; /* What `explain` said last. */
} spot_writer;

/* Asks `explain`, and then is as spot_retry_refusal. */
bool spot_writer_retries(spot_writer *writer, spot_refusal_retries *retries, spot_result result,
                         const tf_value *written);
