/* For the features that check a whole plan. */
#ifndef SPOT_FEATURES_COMMON_DELETION_PROTECTION_H
#define SPOT_FEATURES_COMMON_DELETION_PROTECTION_H

#include "engine/kind.h"

/* True if this run has seen the object's state, and that protects it. */
bool spot_is_protected(const spot_op *op, const char *plural, const char *name);
/* For a parent's plan: the name, in the arena, of a protected pool of its own that this run has
 * planned to keep, or NULL. It needs no request, so it holds when Spot cannot list the pools. */
const char *spot_protected_pool_that_stays(const spot_op *op, const char *parent_name);

#endif
