/* Takes nodes out of service, and puts them back. Marks on each node say what a drain did to it,
 * so that only that is undone, after a killed run too. The arena owns the results. */
#pragma once

#include "api/cluster/batch.h"
#include "rollout/nodes.h"

/* When drains ran, in RFC 3339. Pods that were made then are probably replacements. */
typedef struct {
    const char *from;  /* NULL if none of the nodes has been drained. */
    const char *until; /* NULL if a drain is still running, or was killed. */
} spot_drain_span;

spot_drain_span spot_earlier_drains(tf_arena *arena, const tf_value *nodes);
bool spot_is_during(spot_drain_span span, const char *moment);

/* Cordons those of `nodes` that need it, and takes them out of load balancers. On success the body
 * is true if any did. */
spot_result spot_cordon(spot_throttle *throttle, const spot_api *api, const spot_cluster *cluster,
                        const tf_value *nodes);
/* It runs after Ctrl-C too. */
spot_result spot_uncordon_pool(const spot_api *api, spot_target target, const tf_value *pool);

/* True if the node is still out of service because of a drain. */
bool spot_is_left_cordoned(const tf_value *node);
/* The kubectl commands that undo a drain, indented. `nodes` is names, or -l and a selector. */
const char *spot_uncordon_commands(tf_arena *arena, const char *nodes);
