/* Moves the pods off a pool's nodes, at a pace that keeps each workload up. */
#pragma once

#include "rollout/drain_types.h"

/* It goes on until the deadline of `api`. */
spot_drain_report spot_drain_pool(const spot_api *api, const spot_drain_request *request);
