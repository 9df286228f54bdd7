/* What a drain does when it makes no progress for its stall_timeout. It fails, unless it is forced:
 *
 *   an eviction was refused    delete pods in place of evicting them, at the same pace
 *   otherwise, or again        delete all that are left at once
 *   again after that           give up, so that the pool is deleted undrained */
#include "rollout/draining.h"

/* A pod that is within its grace period will end by itself. */
static bool has_ending_pod(const spot_census *census) {
    for (size_t i = 0; i < census->pod_count; i++)
        if (census->pods[i].is_terminating && !census->pods[i].is_stuck) return true;
    return false;
}

static bool has_refusal(const spot_census *census) {
    for (const spot_workload *each = census->workloads; each; each = each->next)
        if (each->refusal) return true;
    return false;
}

void spot_check_for_stall(spot_draining *drain, bool has_advanced, const char *how_far) {
    const spot_drain_request *request = drain->request;
    spot_drain_report *report = &drain->report;
    if (!drain->progressed_at || has_advanced || drain->awaits_pool ||
        has_ending_pod(&drain->census))
        drain->progressed_at = tf_now();
    if (request->force &&
        (report->end == SPOT_DRAIN_NO_ROOM || report->end == SPOT_DRAIN_REFUSED)) {
        how_far = report->why;
        report->end = SPOT_DRAINED;
        report->why = NULL;
    }
    if (report->why || !request->stall_timeout ||
        tf_now() - drain->progressed_at < request->stall_timeout)
        return;
    if (!request->force || drain->ignores_pace || !drain->census.nodes) {
        spot_end_drain(drain, SPOT_DRAIN_STALLED, "%s", how_far);
        return;
    }
    if (!report->forced_past) report->forced_past = tf_copy_text(drain->arena, how_far);
    drain->ignores_pace = drain->ignores_budgets || !has_refusal(&drain->census);
    drain->ignores_budgets = true;
    drain->progressed_at = tf_now();
}
