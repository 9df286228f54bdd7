/* Decides which pods to evict now. It makes no request. */
#pragma once

#include "rollout/census.h"

/* The Ready pods that the workload lacks, and that the drain waits for. */
int spot_pods_away(const spot_workload *workload);
/* True if the drain gives this pod up, and leaves it to end with its node. */
bool spot_is_passed_over(const spot_pod *pod);

typedef struct {
    const spot_pod **pods; /* The arena owns the list. */
    size_t count;
    bool is_done; /* No pod is left to evict or to wait for. */
} spot_evictions;

/* How much of each workload may be away at once: a share or a count. With neither, it is 25%. */
typedef struct {
    int percent, count;
} spot_pace;

/* With `all_at_once`, there is no order and no pace. */
spot_evictions spot_next_evictions(tf_arena *arena, const spot_census *census, spot_pace pace,
                                   bool all_at_once);
