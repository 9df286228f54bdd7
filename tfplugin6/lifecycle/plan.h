#ifndef TFPLUGIN6_LIFECYCLE_PLAN_H
#define TFPLUGIN6_LIFECYCLE_PLAN_H

#include "tfplugin6/provider.h"

/* Turns the proposed state in `change->planned` into the plan, and sets `change->replace`. */
void tf_plan(tf_call *call, const tf_resource *resource, tf_change *change);

#endif
