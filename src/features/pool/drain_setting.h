/* What drain_before_delete means for a plan, and for the delete that follows it. */
#pragma once

#include "engine/operation.h"
#include "rollout/drain.h"

bool spot_drains(const spot_op *op, const tf_value *state);
/* In a delete: what the run knows of whether the pool's cloudspace stays. */
spot_cloudspace_outlook spot_outlook_for_delete(const spot_op *op);
