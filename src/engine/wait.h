#ifndef SPOT_ENGINE_WAIT_H
#define SPOT_ENGINE_WAIT_H

#include "engine/kind.h"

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
    const char *how_far;    /* What `progress` last said. NULL if the object was never seen. */
    spot_result last_poll;
    bool lost_sight; /* Polls have been failing, so `object` is out of date. */
} spot_wait;

/* Says how far the object has got, such as "had won 1 of 3", or NULL to end the wait. The
 * arena of `op` lasts for this poll only. */
typedef const char *spot_progress(spot_op *op, const tf_value *object, const void *context);

/* Polls the operation's object until `progress` is NULL. It outlasts every failure of a poll. It is
 * SPOT_WAIT_FAILED if the object is gone, or `progress` reports an error. `object` is the latest
 * view so far, or null. */
spot_wait spot_wait_until(const spot_op *op, const tf_value *object, tf_millis deadline,
                          spot_progress *progress, const void *context);

/* When the time that `state` allows under timeouts.`step` runs out, counting from now. */
tf_millis spot_deadline(const tf_value *state, const char *step, tf_millis default_span);

/* The longest default timeout of the waits that `planned` asks for, or 0 if it asks for none. */
tf_millis spot_wanted_wait(const spot_op *op, const tf_value *planned);
/* The default timeout of a create or an update, and the deadline that follows from it. */
tf_millis spot_default_write_timeout(const spot_op *op, const tf_value *planned);
tf_millis spot_write_deadline(const spot_op *op, const tf_value *planned, const char *step);

#define SPOT_DEFAULT_TIMEOUT (20 * TF_MINUTE)

#endif
