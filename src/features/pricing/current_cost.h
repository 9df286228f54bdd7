#pragma once

#include "engine/operation.h"

/* What the pool's servers cost in an hour, in the arena. Null if a price cannot be read. */
const tf_value *spot_hourly_cost_of(const spot_op *op, const tf_value *pool);
