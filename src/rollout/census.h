/* What a drain knows of the cluster: the pods that must leave, and how every workload stands. It
 * keeps a few words of each pod, so that 10,000 of them are a few megabytes. */
#pragma once

#include "api/cluster/pods.h"
#include "rollout/cordon.h"

typedef struct spot_workload {
    struct spot_workload *next, *next_in_bucket;
    spot_reference owner; /* For a bare pod, the pod. */

    /* Counted anew in each census, over all nodes. A pod is in one of the first four. */
    struct {
        int ready, unready, terminating, stuck;
        int replacements;  /* Of the unready, those that were made during a drain. */
        int unschedulable; /* Of those, the ones that the scheduler has no node for. */
        int leaving;       /* On the pool's nodes, and not terminating. */
        const char *unready_pod, *reason; /* One of them, and what it waits for. May be NULL. */
    } now;

    /* Kept for the whole drain. */
    int wanted; /* The Ready pods that it had, and should have again. */
    int broken; /* The pods that were not Ready to begin with. */
    int most_leaving, evicted, chosen;
    bool is_known, tolerates_cordon;
    bool may_lack_pods; /* An earlier drain may have evicted one that has no replacement yet. */
    bool was_stranded_before; /* An earlier drain left it a pod that has no node. */
    bool is_stranded;         /* Its pods have nowhere to go, so none is waited for. */
    bool keeps_unready;       /* A budget holds a pod of its that is not Ready, which stays. */
    bool is_forced;           /* Its stuck pods have been removed from the API. */
    bool is_held;             /* The refusal is a budget's. */
    const char *refusal;      /* Why its last eviction failed, or NULL. */
    tf_millis stuck_since, read_at;
} spot_workload;

/* A pod on one of the pool's nodes. */
typedef struct {
    spot_reference id;
    spot_workload *workload;
    const char *made_at;
    const char *misfit;     /* Why no other node could run it, or NULL. */
    const tf_value *labels; /* Only with a misfit. */
    bool is_ready, is_critical, has_local_data, is_on_dead_node;
    bool is_terminating, is_stuck; /* Stuck is a minute past its time. */
} spot_pod;

typedef struct spot_census {
    tf_arena *arena; /* Owns the workloads. */
    spot_workload *workloads, **buckets;
    /* What the cluster's drains want of workloads with pods away, under the turn's lock. */
    struct spot_census *shared;

    /* From the last census, in the arena that it was given. */
    const tf_value *own_nodes, *other_nodes; /* The first maps names. The others can take pods. */
    const tf_value *nodes;
    spot_drain_span earlier;
    spot_pod *pods; /* Oldest first. */
    size_t pod_count;
} spot_census;

/* With `checks_fit`, it finds each pod's misfit. */
spot_result spot_take_census(spot_census *census, const spot_api *api, const spot_cluster *cluster,
                             const tf_value *pool, bool checks_fit);
/* Tells drains that begin later how many pods the workload should have. 0 withdraws that. */
void spot_share_wanted(spot_census *census, const spot_workload *workload, int pods);

bool spot_is_kind(const spot_workload *workload, const char *kind);
