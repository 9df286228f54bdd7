/* The cloudspace's hooks; kind.h says what each does, and who owns the results. */
#ifndef SPOT_KINDS_CLOUDSPACE_H
#define SPOT_KINDS_CLOUDSPACE_H

#include "kind.h"

/* cloudspace_plan.c */
tf_validator spot_validate_version;
bool spot_cloudspace_validate(tf_call *call, const tf_value *config);
void spot_cloudspace_plan_names(tf_arena *arena, tf_change *change);
void spot_cloudspace_review(spot_op *op, const tf_change *change);

/* cloudspace_apply.c */
const tf_value *spot_cloudspace_hide_webhook(tf_arena *arena, const tf_value *prior,
                                             const tf_value *state);
void spot_cloudspace_shape_webhook(tf_arena *arena, spot_edit *edit);
bool spot_cloudspace_choose_version(spot_op *op, spot_edit *edit);
const tf_value *spot_cloudspace_complete_object(tf_arena *arena, const tf_value *object);
spot_refusal spot_cloudspace_explain_refusal(spot_op *op, const tf_value *written);
bool spot_cloudspace_is_settled(const tf_value *object);
void spot_cloudspace_judge_wait(spot_op *op, const tf_value *object);
bool spot_cloudspace_add_kubeconfig(const tf_value **state, spot_op *op, const tf_value *object);

#endif
