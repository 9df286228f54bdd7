#ifndef SPOT_FEATURES_PRICING_CURRENT_COST_H
#define SPOT_FEATURES_PRICING_CURRENT_COST_H

#include "engine/kind.h"

/* What the pool's servers cost in an hour, in the arena. Null if a price cannot be read. */
const tf_value *spot_hourly_cost_of(const spot_op *op, const tf_value *pool);

#endif
