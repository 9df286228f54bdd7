/* For the features that tie a pool to its parent's region. */
#pragma once

#include "engine/operation.h"

/* NULL if it cannot be told. The run or the arena owns it. */
const char *spot_parent_region(const spot_op *op, const tf_change *change);

/* Reports `attribute`, whose `value` is in `region`, if the pool's parent is in another. */
void spot_check_parent_region(spot_op *op, const tf_change *change, const char *attribute,
                              const char *value, const char *region);
