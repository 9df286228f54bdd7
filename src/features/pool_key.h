/* For the features that take part in a move from one pool to its successor. */
#ifndef SPOT_FEATURES_POOL_KEY_H
#define SPOT_FEATURES_POOL_KEY_H

#include "kind.h"

/* NULL if the API object has none. */
const char *spot_key_of(const tf_value *pool);

/* True if `pool` was made to replace `of`, which may be NULL. */
bool spot_is_successor(const tf_value *pool, const tf_value *of);

/* The pool that an earlier run made to take over from the one with `uid`, which the run owns. Null
 * if there is none, and NULL if the pools cannot be listed. */
const tf_value *spot_unfinished_successor(const spot_op *op, const spot_api *api, const char *uid);

#endif
