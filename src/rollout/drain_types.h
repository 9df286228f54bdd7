/* What a drain is asked to do, and what it reports. */
#pragma once

#include "api/wording.h"
#include "rollout/pace.h"
#include "rollout/room.h"

typedef enum {
    SPOT_CLOUDSPACE_STAYS,
    /* Nothing shows that it stays. It counts as going once no other pool is left in it, and a
     * cluster that is down then needs no drain. */
    SPOT_CLOUDSPACE_MAY_GO,
    /* Pods are deleted all at once, past their budgets, and nothing fails the drain. */
    SPOT_CLOUDSPACE_GOES,
} spot_cloudspace_outlook;

typedef struct {
    spot_target target;
    const tf_value *pool; /* Its API object. */
    bool has_successor;   /* Then pods that have nowhere to go fail the drain. */
    spot_cloudspace_outlook outlook;
    spot_pool_filter *is_going; /* True for another pool that this run is deleting. */
    const void *context;
    spot_pace pace;
    tf_millis stall_timeout; /* How long it may make no progress, or 0 for no limit. */
    bool force;              /* After a stall it goes on, and only time or Ctrl-C can fail it. */
} spot_drain_request;

typedef enum {
    SPOT_DRAINED,
    SPOT_DRAIN_TIMED_OUT,
    SPOT_DRAIN_STALLED,
    SPOT_DRAIN_INTERRUPTED,
    SPOT_DRAIN_NO_ROOM,
    SPOT_DRAIN_REFUSED, /* By an answer that would be the same however often it was asked. */
    SPOT_DRAIN_BLIND,   /* There is no telling what runs on the pool. */
} spot_drain_end;

/* The arena owns it. */
typedef struct {
    spot_drain_end end;
    const char *why;         /* A phrase such as "still ran 2 pods". NULL if it was drained. */
    bool has_cordoned;       /* After a failure, the caller uncordons. */
    bool was_teardown;       /* Its pods were deleted as for SPOT_CLOUDSPACE_GOES. */
    const char *cut_short;   /* Why a drain that must not fail did not finish, or NULL. */
    const char *forced_past; /* What it had stalled on when `force` took effect, or NULL. */
    spot_phrases bare_pods, local_data, stranded, passed_over, forced, volumes;
} spot_drain_report;
