/* A group's `rollout` argument. */
#pragma once

#include "engine/field.h"
#include "rollout/drain.h"

extern const spot_field spot_rollout_fields[];

/* A request with the settings in a group's `state`, and nothing else. */
spot_drain_request spot_drain_settings(const tf_value *state);
tf_millis spot_fallback_after(const tf_value *state);
