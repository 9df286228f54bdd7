#pragma once

#include "api/result.h"

#define SPOT_AUTH_API "/apis/auth.ngpc.rxt.io/v1"

/* The token's entry in Spot's list, which has a `name`. The client owns it. */
spot_result spot_find_organization(const spot_api *api);
