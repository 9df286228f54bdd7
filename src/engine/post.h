/* Makes the operation's object, exactly once. */
#pragma once

#include "engine/operation.h"

/* With no op->name, it picks a random one. `extras` maps paths to values that no field stands for,
 * or is null. Returns the object, which the arena owns, or NULL after reporting why not. */
const tf_value *spot_post(spot_op *op, const tf_value *planned, const tf_value *extras);

/* Adds to the error what becomes of a new object that is returned together with it. */
void spot_explain_unready_object(spot_op *op);
