#pragma once

#include "engine/operation.h"

/* The pool that an earlier run made to take over from the operation's, which the run owns. Null if
 * there is none, and NULL if the pools cannot be listed. */
const tf_value *spot_unfinished_successor(const spot_op *op, const spot_api *api);
/* For a new pool's plan: refuses one that the apply could not tell from an unfinished rollout.
 * `family` is the pools that have its key, and `own` the one that it takes over from. False after
 * reporting an error. */
bool spot_check_unfinished(spot_op *op, const tf_change *change, const tf_value *family,
                           const tf_value *own, bool is_first_plan);
