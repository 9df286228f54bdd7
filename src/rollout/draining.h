/* A drain in progress, for drain.c and the files that hold its steps. */
#pragma once

#include "rollout/drain_types.h"

/* The caller's arena owns all of it, except what the census keeps for one round. */
typedef struct {
    const spot_drain_request *request;
    tf_arena *arena;
    spot_drain_report report;
    spot_cluster cluster;
    spot_census census;
    spot_throttle throttle;
    bool has_begun;     /* The checks before the first cordon have passed. */
    bool is_teardown;   /* The cloudspace is going. */
    bool is_down;       /* The last round could not reach the cluster. */
    tf_millis patience; /* How long pods may have nowhere to go before that counts. */
    tf_millis no_room_since, blind_since, progressed_at;
    bool awaits_pool;                   /* This round waits for another pool's nodes. */
    bool ignores_budgets, ignores_pace; /* Set by a teardown, or by force after a stall. */

    spot_room room; /* As last read. */
    tf_millis room_read_at;
    const char *waiting_for; /* What this round waits for, beside the pods. May be NULL. */
} spot_draining;

/* Ends the drain, and returns false. */
static inline TF_PRINTF(3, 4) bool spot_end_drain(spot_draining *drain, spot_drain_end end,
                                                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    drain->report.end = end;
    drain->report.why = tf_vformat(drain->arena, format, arguments);
    va_end(arguments);
    return false;
}

/* Steps of a round, whose `api` has its own arena. Each returns false if the round should stop. */

/* Before the first eviction: waits for other pools, and refuses what cannot end well. */
bool spot_check_room_first(spot_draining *drain, const spot_api *api);
/* After it: deals with replacements that the scheduler has no node for. */
bool spot_check_replacements(spot_draining *drain, const spot_api *api);
/* Sets is_teardown if that has become true. */
void spot_check_for_teardown(spot_draining *drain, const spot_api *api);

/* After a round: ends a drain that has stalled, or with `force` takes away what holds it up. */
void spot_check_for_stall(spot_draining *drain, bool has_advanced, const char *how_far);

/* Lowers what is wanted of workloads that were scaled down or deleted, and raises it for those
 * that lack a pod which an earlier drain may have evicted. */
void spot_follow_replicas(spot_draining *drain, const spot_api *api);
/* Returns how many were evicted. It may end the drain. */
size_t spot_evict(spot_draining *drain, const spot_api *api, spot_evictions next);
/* Such as "still ran 2 pods: a/b (terminating), a/c". */
const char *spot_describe_drain(const spot_draining *drain, tf_arena *arena);
