/* Writes to the operation's object, with refusals as the kind's features explain them. The arena
 * owns the results. */
#pragma once

#include "api/kube/writes.h"
#include "engine/operation.h"

/* It borrows `op`. */
spot_writer spot_writer_for(spot_op *op);

/* Returns the object, or NULL after reporting why not. */
const tf_value *spot_send_patch(spot_op *op, const tf_value *patch);

/* As spot_delete_and_wait, within the delete timeout in `state`, or a moment after Ctrl-C. */
spot_result spot_try_delete(spot_op *op, const tf_value *state);
/* The same, and it reports a deletion that failed or has not finished. */
bool spot_delete_object(spot_op *op, const tf_value *state, bool *is_kept);
