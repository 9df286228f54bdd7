#pragma once

#include "tfplugin6/value.h"

/* The nearest number that the autoscaling bounds in `state` allow. */
int64_t spot_within_bounds(int64_t number, const tf_value *state);
