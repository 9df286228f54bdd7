/* The requests of one round of a drain, and what it makes of their answers. */
#include <string.h>

#include "rollout/draining.h"
#include "tfplugin6/text.h"

typedef struct {
    const spot_draining *drain;
    const spot_pod **pods;
} requests;

static spot_result remove_pod(const spot_api *api, size_t index, void *context) {
    const requests *work = context;
    const spot_pod *pod = work->pods[index];
    spot_removal how = pod->is_stuck                  ? SPOT_DELETE_AT_ONCE
                       : work->drain->ignores_budgets ? SPOT_DELETE
                                                      : SPOT_EVICT;
    return spot_remove_pod(api, &work->drain->cluster, pod->id, how);
}

static void note_eviction(spot_draining *drain, const spot_pod *pod) {
    spot_drain_report *report = &drain->report;
    const char *namespace = pod->id.namespace, *name = pod->id.name;
    pod->workload->refusal = NULL;
    if (pod->is_stuck) {
        pod->workload->is_forced = true;
        spot_add_phrase(&report->forced, "%s/%s", namespace, name);
        return;
    }
    pod->workload->evicted++;
    if (spot_is_kind(pod->workload, "Pod"))
        spot_add_phrase(&report->bare_pods, "%s/%s", namespace, name);
    if (pod->has_local_data) spot_add_phrase(&report->local_data, "%s/%s", namespace, name);
}

/* A namespace that is being deleted refuses evictions, and deletes its pods itself. */
static bool can_never_clear(spot_result result) {
    return (result.status == SPOT_DENIED && !strstr(result.message, "being terminated")) ||
           strstr(result.message, "more than one PodDisruptionBudget");
}

static void note_refusal(spot_draining *drain, const spot_pod *pod, spot_result result) {
    spot_workload *workload = pod->workload;
    const char *budget = spot_budget_refusal(result), *why = budget ? budget : result.message;
    if (result.status == SPOT_CANCELLED || drain->report.why) return;
    if (!tf_text_equal(workload->refusal, why)) workload->refusal = tf_copy_text(drain->arena, why);
    workload->is_held = budget;
    if (budget && !pod->is_ready)
        workload->keeps_unready = true;
    else if (budget && workload->is_stranded && workload->now.unschedulable &&
             !workload->now.terminating)
        spot_end_drain(
            drain, SPOT_DRAIN_NO_ROOM,
            "ran %s/%s, whose disruption budget cannot be met with no room for its pods (%s)",
            pod->id.namespace, pod->id.name, budget);
    else if (can_never_clear(result))
        spot_end_drain(drain, SPOT_DRAIN_REFUSED, "ran %s/%s, whose eviction was refused (%s)",
                       pod->id.namespace, pod->id.name, why);
}

/* A StatefulSet makes no pod while an earlier one of its is ending, which on a dead node is for
 * good. That server is about to be deleted, so such a pod is removed from the API. */
static bool holds_up_its_set(const spot_pod *pod) {
    return pod->is_stuck && pod->is_on_dead_node && spot_is_kind(pod->workload, "StatefulSet") &&
           !pod->workload->is_forced;
}

size_t spot_evict(spot_draining *drain, const spot_api *api, spot_evictions next) {
    size_t stuck = 0, evicted = 0;
    for (size_t i = 0; i < drain->census.pod_count; i++)
        if (holds_up_its_set(&drain->census.pods[i])) next.pods[stuck++] = &drain->census.pods[i];
    if (stuck) next.count = stuck;
    const spot_result *results = spot_send_batch(&drain->throttle, api, next.count, remove_pod,
                                                 &(requests){.drain = drain, .pods = next.pods});
    for (size_t i = 0; i < next.count; i++) {
        /* A reply that was lost may hide an eviction, which the next census shows. */
        if (results[i].status == SPOT_OK)
            note_eviction(drain, next.pods[i]);
        else
            note_refusal(drain, next.pods[i], results[i]);
        evicted += results[i].status == SPOT_OK;
    }
    return evicted;
}

const char *spot_describe_drain(const spot_draining *drain, tf_arena *arena) {
    spot_phrases held = {.arena = arena}, away = {.arena = arena};
    int64_t left = 0;
    for (size_t i = 0; i < drain->census.pod_count; i++) {
        const spot_pod *pod = &drain->census.pods[i];
        const spot_workload *workload = pod->workload;
        if (spot_is_passed_over(pod)) continue;
        left++;
        if (pod->is_terminating)
            spot_add_phrase(&held, "%s/%s (terminating)", pod->id.namespace, pod->id.name);
        else if (workload->refusal)
            spot_add_phrase(&held, "%s/%s (%s%s)", pod->id.namespace, pod->id.name,
                            workload->is_held ? "held by a disruption budget: " : "",
                            workload->refusal);
    }
    for (const spot_workload *each = drain->census.workloads; each; each = each->next) {
        if (!spot_pods_away(each)) continue;
        if (each->now.unready_pod)
            spot_add_phrase(&away, "%s/%s (%s)", each->owner.namespace, each->now.unready_pod,
                            each->now.reason ? each->now.reason : "not Ready");
        else
            spot_add_phrase(&away, "a new pod of the %s %s/%s", each->owner.kind,
                            each->owner.namespace, each->owner.name);
    }
    return tf_format(arena, "still ran %s%s%s%s%s%s%s", spot_counted(arena, left, "pod"),
                     held.count ? ", with " : "", spot_join_phrases(&held),
                     away.count ? ". It was waiting for " : "", spot_join_phrases(&away),
                     drain->waiting_for ? ", and " : "",
                     drain->waiting_for ? drain->waiting_for : "");
}
