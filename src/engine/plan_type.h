/* Tells which plan a call is, and leaves word of it for the calls that follow. */
#pragma once

#include "engine/operation.h"

/* Sets op->plan, once `change->replace` is final. */
void spot_find_plan_type(spot_op *op, const tf_change *change);
/* Records a plan that has no errors. */
void spot_record_plan(spot_op *op, const tf_change *change);
/* Drops from private state what spot_record_plan put there for later calls of the same change. */
void spot_forget_plan(tf_call *call);
/* In a delete: true if Terraform will make the object's replacement afterwards. */
bool spot_is_deleted_first(const spot_op *op);
