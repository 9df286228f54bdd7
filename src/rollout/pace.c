#include "rollout/pace.h"

enum { MOST_AWAY_PERCENT = 25 };

/* Each stage begins once the pods of the one before have left, and their replacements are Ready. */
typedef enum {
    ON_DEAD_NODE, /* They serve nothing, and a StatefulSet makes no pod while one of its is there.
                   */
    REPLICATED,
    SINGLE, /* One replica, or a bare pod: evicting it is an outage, so a drain should fail first.
             */
    CRITICAL,
    UNREADY, /* Last, so that a later drain does not take its replacement for one to wait for. */
    DONE,
} stage;

static stage stage_of(const spot_pod *pod) {
    if (pod->is_on_dead_node) return ON_DEAD_NODE;
    if (!pod->is_ready && !spot_is_kind(pod->workload, "Pod")) return UNREADY;
    if (pod->is_critical) return CRITICAL;
    return pod->workload->wanted > 1 ? REPLICATED : SINGLE;
}

int spot_pods_away(const spot_workload *workload) {
    if (workload->is_stranded || spot_is_kind(workload, "Pod")) return 0;
    if (!workload->most_leaving && !workload->was_stranded_before) return 0;
    int away = workload->wanted - workload->now.ready;
    /* A StatefulSet cannot replace a pod that does not end, and a Job need not replace one. */
    if (spot_is_kind(workload, "StatefulSet")) away -= workload->now.stuck;
    int coming = workload->now.replacements + workload->now.terminating;
    if (spot_is_kind(workload, "Job") && away > coming) away = coming;
    return away > 0 ? away : 0;
}

/* A pod that tolerates the cordon, or names its node, can come straight back. Any other does so
 * only in a race with the cordon, and gets more tries. */
static int evictions_left(const spot_workload *workload) {
    int most = workload->tolerates_cordon ? workload->most_leaving : 2 * workload->most_leaving + 2;
    return most - workload->evicted;
}

bool spot_is_passed_over(const spot_pod *pod) {
    if (pod->is_terminating) return pod->is_stuck;
    return evictions_left(pod->workload) <= 0 || (!pod->is_ready && pod->workload->keeps_unready);
}

/* With 10 Ready pods, 2 may be away at once. With 3, it is 1, since 25% of 3 would be none. */
static bool may_evict(const spot_pod *pod, spot_pace pace) {
    const spot_workload *workload = pod->workload;
    if (workload->chosen >= evictions_left(workload)) return false;
    if (!pod->is_ready || workload->is_stranded) return true;
    if (workload->may_lack_pods) return false;
    int most_away =
        pace.count ? pace.count
                   : workload->wanted * (pace.percent ? pace.percent : MOST_AWAY_PERCENT) / 100;
    return spot_pods_away(workload) + workload->chosen < (most_away ? most_away : 1);
}

static stage first_stage_short_of_pods(const spot_census *census) {
    stage first = DONE;
    for (const spot_workload *each = census->workloads; each; each = each->next) {
        /* One that still has pods to evict is paced in their stage. */
        stage own = each->now.leaving ? CRITICAL : each->wanted > 1 ? REPLICATED : SINGLE;
        if (spot_pods_away(each) && own < first) first = own;
    }
    return first;
}

spot_evictions spot_next_evictions(tf_arena *arena, const spot_census *census, spot_pace pace,
                                   bool all_at_once) {
    stage current = DONE, short_of_pods = first_stage_short_of_pods(census);
    bool is_ending = false;
    for (size_t i = 0; i < census->pod_count; i++) {
        const spot_pod *pod = &census->pods[i];
        if (spot_is_passed_over(pod)) continue;
        is_ending |= pod->is_terminating;
        if ((!pod->is_terminating || pod->is_on_dead_node) && stage_of(pod) < current)
            current = stage_of(pod);
    }
    for (spot_workload *each = census->workloads; each; each = each->next) each->chosen = 0;
    spot_evictions next = {
        .pods = TF_NEW(arena, const spot_pod *, census->pod_count),
        .is_done = current == DONE && !is_ending && (all_at_once || short_of_pods == DONE)};
    for (size_t i = 0; i < census->pod_count; i++) {
        const spot_pod *pod = &census->pods[i];
        if (pod->is_terminating || spot_is_passed_over(pod)) continue;
        if (!all_at_once &&
            (stage_of(pod) != current || short_of_pods < current || !may_evict(pod, pace)))
            continue;
        pod->workload->chosen++;
        next.pods[next.count++] = pod;
    }
    return next;
}
