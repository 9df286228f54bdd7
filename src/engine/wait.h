#pragma once

#include "api/kube/wait.h"
#include "engine/operation.h"

/* As the `progress` of a spot_watch. It may report an error, which fails the wait. */
typedef const char *spot_progress(spot_op *op, const tf_value *object, const void *context);

/* As spot_watch_until, for the operation's object and its entries in its parent. */
spot_wait spot_wait_until(const spot_op *op, const tf_value *object, tf_millis deadline,
                          spot_progress *progress, const void *context);

/* When the time that `state` allows under timeouts.`step` runs out, counting from now. */
tf_millis spot_deadline(const tf_value *state, const char *step, tf_millis default_span);

/* The longest default timeout of the waits that `planned` asks for, or 0 if it asks for none. */
tf_millis spot_wanted_wait(const spot_op *op, const tf_value *planned);
/* The default timeout of a create or an update, and the deadline that follows from it. */
tf_millis spot_default_write_timeout(const spot_op *op, const tf_value *planned);
tf_millis spot_write_deadline(const spot_op *op, const tf_value *planned, const char *step);

/* After Ctrl-C, only a moment from now. */
tf_millis spot_delete_deadline(const tf_value *state);

#define SPOT_DEFAULT_TIMEOUT (20 * TF_MINUTE)
