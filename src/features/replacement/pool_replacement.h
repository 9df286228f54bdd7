/* For the features that know why a replacement could fail. Results belong to the arena. */
#pragma once

#include "features/replacement/node_loss.h"

/* The spot_pools_of the new pool's parent. Null if the plan replaces nothing, or on any failure. */
const tf_value *spot_pools_beside_replacement(const spot_op *op, const tf_change *change);

/* Reports a new pool that Spot will refuse. That is an error if the plan first deletes a pool, and
 * otherwise a warning. `detail` gives the cause and the remedy. */
void spot_report_certain_refusal(spot_op *op, const char *attribute, const char *summary,
                                 const char *detail);
/* Warns, for a replacement, that `what` could not be checked. */
void spot_report_unchecked(spot_op *op, const char *what);
