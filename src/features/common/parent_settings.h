/* Lets a pool's plan see a setting of its parent, as planned in this run or else as it is live. */
#pragma once

#include "engine/operation.h"

/* The run or the arena owns these. */
typedef struct {
    const char *name;
    const tf_value *value;
} spot_parent_setting;

/* The setting of the pool's parent. The name is NULL if that cannot be told. A parent's id is
 * unknown while it is being made: any new parent then counts, if all of them agree. */
spot_parent_setting spot_setting_of_parent(const spot_op *op, const tf_change *change,
                                           const spot_field *field);
