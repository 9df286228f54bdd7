/* Compares what Spot stored with what was sent. */
#pragma once

#include "engine/operation.h"

/* These return false after reporting the fields that differ. */

/* Spot may apply a patch a moment after it answers, so this may read `*object` again. On failure,
 * `*state` gets those planned values that Spot did store. */
bool spot_verify_patch(const tf_value **state, spot_op *op, const tf_change *change,
                       const spot_edit *edit, const tf_value **object);

/* A field that Spot left out is only a warning, since it may just not report it. */
bool spot_verify_create(spot_op *op, const tf_value *sent, const tf_value *object);
