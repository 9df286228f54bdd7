/* For the features that check a whole plan. */
#ifndef SPOT_FEATURES_DELETION_PROTECTION_H
#define SPOT_FEATURES_DELETION_PROTECTION_H

#include "kind.h"

/* True if this run has seen the object's state, and that protects it. */
bool spot_is_protected(const spot_op *op, const char *plural, const char *name);

#endif
