/* How far each node group's rollout has got, from its pools' roles and from the cluster. */
#pragma once

#include "engine/operation.h"

/* `op` is on a cloudspace, and `pools` lists its API objects. The result, which the arena owns, has
 * an item for each group that is not at rest. A rollout that has stopped gets a warning. */
const tf_value *spot_rollouts_of(spot_op *op, const tf_value *pools);
