/* For the features that know why a plan could cost a pool its nodes. The arena owns the text. */
#pragma once

#include "engine/operation.h"

/* A sentence, with a space before it, on the nodes of the pool that this plan replaces or changes.
 * It is "" for a new pool. */
const char *spot_nodes_at_stake(spot_op *op);

/* For a new pool's plan: `pool` has its key, is in state, and has no plan of its own. */
void spot_warn_of_taint(spot_op *op, const tf_value *pool);
