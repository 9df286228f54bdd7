/* With autoscaling on, a pool's count belongs to the autoscaler. kind.h says what each hook does,
 * and who owns the results. */
#ifndef SPOT_KINDS_AUTOSCALING_H
#define SPOT_KINDS_AUTOSCALING_H

#include "kind.h"

extern const spot_field spot_autoscaling_fields[];
extern const spot_codec spot_autoscaling_codec;

bool spot_autoscaling_validate(tf_call *call, const tf_value *config);
void spot_autoscaling_plan(tf_arena *arena, tf_change *change);
const tf_value *spot_autoscaling_after_read(tf_arena *arena, const tf_value *prior,
                                            const tf_value *state);
void spot_autoscaling_shape_edit(tf_arena *arena, spot_edit *edit);
bool spot_autoscaling_before_write(spot_op *op, spot_edit *edit);
spot_refusal spot_autoscaling_explain_refusal(spot_op *op, const tf_value *written);

#endif
