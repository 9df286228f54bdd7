/* Moves pods off a pool's nodes, as kubectl drain does. The arena owns the results. */
#pragma once

#include "rollout/nodes.h"

/* `pool` is the target's API object. It goes on until the deadline of `api`. A failure's message is
 * a phrase such as "still ran 2 pods", and the nodes stay cordoned. */
spot_result spot_drain_pool(const spot_api *api, spot_target target, const tf_value *pool);
/* Lifts the cordons that a drain made, even after Ctrl-C. */
spot_result spot_uncordon_pool(const spot_api *api, spot_target target, const tf_value *pool);
