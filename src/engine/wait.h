#ifndef SPOT_ENGINE_WAIT_H
#define SPOT_ENGINE_WAIT_H

#include "operation.h"

typedef enum {
    SPOT_WAIT_DONE,
    SPOT_WAIT_TIMED_OUT,
    SPOT_WAIT_INTERRUPTED,
    SPOT_WAIT_FAILED
} spot_wait_end;

/* The call's arena owns it. */
typedef struct {
    spot_wait_end end;
    const tf_value *object; /* As last seen. */
    spot_result last_poll;
} spot_wait;

typedef bool spot_condition(const tf_value *object, const void *context);

/* Polls the operation's object until `condition` holds. It outlasts outages, and fails on any
 * other error, NotFound included. `object` is the latest view so far, or null. */
spot_wait spot_wait_until(const spot_op *op, const tf_value *object, tf_millis deadline,
                          spot_condition *condition, const void *context);

/* When the time that `state` allows under timeouts.`step` runs out, counting from now. */
tf_millis spot_deadline(const tf_value *state, const char *step, tf_millis usual_span);

#define SPOT_USUAL_TIMEOUT (20 * TF_MINUTE)

#endif
