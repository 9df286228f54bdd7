#ifndef TFPLUGIN6_LIFECYCLE_PLAN_H
#define TFPLUGIN6_LIFECYCLE_PLAN_H

#include "tfplugin6/provider.h"

/* Turns the proposed state in `change->planned` into the plan, and sets `change->replace`. */
void tf_plan(tf_call *call, const tf_resource *resource, tf_change *change);

/* Reports each known planned attribute that an apply's result departs from. */
bool tf_check_against_plan(tf_call *call, const tf_schema *schema, const tf_value *planned,
                           const tf_value *result);

#endif
