/* For the features that go by a pool's key. Text belongs to the arena. */
#pragma once

#include "engine/operation.h"

#define SPOT_KEY_PATH "metadata.annotations.terraform-provider-spot/key"

/* NULL if the API object has none. */
const char *spot_key_of(const tf_value *pool);
/* Such as "cloudspaces/prod/workers", or NULL if `state` has no key or its parent is unknown. */
const char *spot_scoped_key(const spot_op *op, const tf_value *state);
/* Reports that two resources have the key in `state`, and returns false. */
bool spot_refuse_shared_key(spot_op *op, const tf_value *state);
tf_validator spot_validate_key;
