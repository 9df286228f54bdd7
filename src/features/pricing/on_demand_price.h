#pragma once

#include "engine/operation.h"

/* True for the state of an on-demand pool, of nodes or of virtual machines. */
bool spot_has_fixed_price(const spot_op *op, const tf_value *state);
