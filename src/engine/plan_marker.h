/* Lets an apply ask whether its plan destroyed another object too.
 *
 * The destroy command plans a child before its parent, and deletes it first, in a new process. So
 * to the child, a whole destroy looks just like one with -target. Each of the two plans leaves an
 * empty file in the temporary directory, under a name that only this run's plans know. */
#pragma once

#include "engine/operation.h"

/* In the plan of a destroy. */
void spot_mark_destroy_plan(const spot_op *op);

typedef enum {
    SPOT_PARENT_NOT_KNOWN, /* The plan left no marker, or was made on another machine. */
    SPOT_PARENT_STAYS,
    SPOT_PARENT_GOES,
} spot_parent_plan;

/* In a delete. */
spot_parent_plan spot_plan_for_parent(const spot_op *op, const char *parent_name);
/* After a delete that succeeded. */
void spot_remove_plan_marker(const spot_op *op);
