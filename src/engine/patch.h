/* Turns rows into request bodies. Results belong to the call's arena. */
#ifndef SPOT_ENGINE_PATCH_H
#define SPOT_ENGINE_PATCH_H

#include "kind.h"

/* A change as the kind's hook shapes it. */
spot_edit spot_edit_of(const spot_op *op, const tf_change *change);

/* True if `before` may lack the row's value only because an older provider did not store it. */
bool spot_state_may_lack(const spot_field *field, const tf_value *before);

/* Reads the object if a changed row may be such a one, and drops the row if it is already so. */
bool spot_drop_settled_rows(spot_op *op, spot_edit *edit);

/* True if there is, or once unknowns are known may be, anything to send. */
bool spot_edit_writes(tf_arena *arena, const spot_field *fields, const spot_edit *edit);

/* The merge patch of the changed rows, which is empty if there are none. It never sees the live
 * object and skips every REPLACE row, so it cannot make a whole spec. */
const tf_value *spot_merge_patch(tf_arena *arena, const spot_field *fields, const spot_edit *edit);

/* A new object's spec: every known argument, at its path. */
const tf_value *spot_new_object(const spot_op *op, const tf_value *planned);

#endif
