/* Spot allows one autoscaling pool in a cloudspace, so a rollout passes that on. */
#pragma once

#include "api/kube/writes.h"

typedef struct {
    spot_result result;         /* On success, the new pool, which the writer's arena owns. */
    bool old_may_not_autoscale; /* It failed, and so did undoing it. */
} spot_handover;

/* Turns autoscaling off on `from`, unless that is NULL, and gives `to` the spec.autoscaling in
 * `bounds`. It is done or undone even after Ctrl-C, or the cluster would have no autoscaler. */
spot_handover spot_hand_over_autoscaler(spot_writer *writer, const spot_target *from,
                                        spot_target to, const tf_value *bounds);
