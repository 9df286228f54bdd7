/* What drain_before_delete means for a plan, and for the delete that follows it. */
#pragma once

#include "engine/operation.h"
#include "rollout/drain.h"

bool spot_drains(const spot_op *op, const tf_value *state);
/* In a plan that has a prior state: leaves what spot_outlook_for_delete will need. */
void spot_pass_outlook_on(spot_op *op, const tf_change *change, bool will_drain);
/* In a delete: what the run knows of whether the pool's cloudspace stays. */
spot_cloudspace_outlook spot_outlook_for_delete(const spot_op *op, const char *cloudspace);
