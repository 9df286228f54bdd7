/* From an API object to state. Results belong to the operation's arena. */
#pragma once

#include "engine/operation.h"

/* `prior` brought up to date, or NULL after reporting a malformed object. An import has no prior
 * state, and passes null. */
const tf_value *spot_state_of(spot_op *op, const tf_value *object, const tf_value *prior);

/* Adds the name, the defaults of the provider's own settings, and derived values. */
const tf_value *spot_complete_state(const spot_op *op, const tf_value *state);
/* The same without the settings, which a data source does not have. */
const tf_value *spot_with_name_and_derived(const spot_op *op, const tf_value *state);
const tf_value *spot_with_derived(const spot_op *op, const tf_value *state);

/* True if `state` may lack the field's value only because an older provider did not store it. */
bool spot_state_may_lack(const spot_field *field, const tf_value *state);
