#ifndef SPOT_FEATURES_UNFINISHED_MOVE_H
#define SPOT_FEATURES_UNFINISHED_MOVE_H

#include "kind.h"

/* The pool that an earlier run made to take over from the operation's, which the run owns. Null if
 * there is none, and NULL if the pools cannot be listed. */
const tf_value *spot_unfinished_successor(const spot_op *op, const spot_api *api);

#endif
