/* Turns fields into request bodies. Results belong to the call's arena. */
#pragma once

#include "engine/operation.h"

/* A change as the kind's features adjust it. */
spot_edit spot_edit_of(const spot_op *op, const tf_change *change);

/* A field may look changed only because old or imported state lacks it. For each such field, this
 * reads the object, and drops the field if Spot already has the wanted value. */
bool spot_drop_fields_already_set(spot_op *op, spot_edit *edit);

/* True if a patch made from `edit` has this field. */
bool spot_is_changed_in_place(tf_arena *arena, const spot_field *field, const spot_edit *edit);

/* Runs each before_write hook. False after one has reported a failure. */
bool spot_prepare_write(spot_op *op, spot_edit *edit);

/* True if there is, or once unknowns are known may be, anything to send. */
bool spot_edit_writes(tf_arena *arena, const spot_field *fields, const spot_edit *edit);

/* The merge patch of the changed fields, which is empty if there are none. It never sees the live
 * object and skips every REPLACE field, so it cannot make a whole spec. */
const tf_value *spot_merge_patch(tf_arena *arena, const spot_field *fields, const spot_edit *edit);

/* A new object's spec: every known argument, at its path. */
const tf_value *spot_new_object(const spot_op *op, const tf_value *planned);
