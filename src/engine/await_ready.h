/* What follows a successful write. The object exists, so nothing here may lose it. */
#pragma once

#include "engine/operation.h"

/* Waits until each feature is content, if the plan asks for a wait. False after reporting an error.
 * `*object` becomes the latest view, which the arena owns. */
bool spot_await_ready(spot_op *op, const tf_change *change, const tf_value **object);

/* `planned`, with its unknown values filled in from `object`. */
const tf_value *spot_state_after_write(spot_op *op, const tf_value *planned,
                                       const tf_value *object);
