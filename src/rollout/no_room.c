/* What a drain does when pods have nowhere to go.
 *
 *   another pool is getting its nodes    wait for them
 *   the pool has a successor             fail, and keep the pool
 *   a budget could never be met          fail
 *   otherwise                            go on, and say so */
#include "rollout/draining.h"

#define ROOM_IS_FRESH_FOR (5 * TF_SECOND)
/* An autoscaler sees a pending pod within a minute or so, and then raises its pool's count. */
#define AUTOSCALER_PATIENCE (3 * TF_MINUTE)

static bool read_room(spot_draining *drain, const spot_api *api, bool afresh) {
    if (!afresh && drain->room_read_at && tf_now() - drain->room_read_at < ROOM_IS_FRESH_FOR)
        return true;
    const spot_drain_request *request = drain->request;
    const tf_value *nodes = drain->census.nodes ? drain->census.nodes : &tf_null;
    spot_room room;
    spot_result result = spot_find_room(&room, api, request->target, request->pool, nodes,
                                        request->is_going, request->context);
    if (result.status != SPOT_OK) {
        drain->waiting_for =
            tf_format(api->arena, "the other pools could not be listed (%s)", result.message);
        return false;
    }
    room.growing = tf_copy_text(drain->arena, room.growing);
    drain->room = room;
    drain->room_read_at = tf_now();
    return true;
}

void spot_check_for_teardown(spot_draining *drain, const spot_api *api) {
    spot_cloudspace_outlook outlook = drain->request->outlook;
    if (drain->is_teardown || outlook == SPOT_CLOUDSPACE_STAYS) return;
    if (outlook == SPOT_CLOUDSPACE_GOES || (read_room(drain, api, false) && !drain->room.count))
        drain->is_teardown = drain->ignores_budgets = drain->ignores_pace = true;
}

/* True while room may yet appear. A scheduler needs a moment, and so does a pool that the same
 * apply is making. */
static bool should_wait(spot_draining *drain, const spot_api *api, tf_millis *since,
                        bool has_pending_pod) {
    if (!*since) *since = tf_now();
    tf_millis waited = tf_now() - *since;
    if (!read_room(drain, api,
                   waited >= drain->patience && drain->room_read_at < *since + drain->patience))
        return true;
    if (drain->room.growing) {
        *since = tf_now();
        drain->awaits_pool = true;
        drain->waiting_for = tf_format(api->arena, "the pool \"%s\" was still getting its nodes",
                                       drain->room.growing);
    }
    return drain->room.growing || waited < drain->patience ||
           (has_pending_pod && drain->room.may_grow && waited < AUTOSCALER_PATIENCE);
}

/* A successor that is going too is none. The room has been read. */
static bool is_rollout(const spot_draining *drain) {
    return drain->request->has_successor && drain->room.count;
}

static void strand(spot_draining *drain, spot_workload *workload, const char *why) {
    if (!workload->is_stranded && !spot_is_kind(workload, "Pod"))
        spot_add_phrase(&drain->report.stranded, "%s %s/%s (%s)", workload->owner.kind,
                        workload->owner.namespace, workload->owner.name, why);
    workload->is_stranded = true;
}

bool spot_check_room_first(spot_draining *drain, const spot_api *api) {
    const spot_census *census = &drain->census;
    const spot_pod *homeless = NULL, *only_replica = NULL;
    for (size_t i = 0; i < census->pod_count; i++) {
        const spot_pod *pod = &census->pods[i];
        if (!pod->misfit || pod->workload->tolerates_cordon) continue;
        homeless = pod;
        if (pod->workload->wanted == 1 && !spot_is_kind(pod->workload, "Pod")) only_replica = pod;
    }
    if (!homeless || drain->ignores_pace) return true;
    drain->waiting_for = tf_format(api->arena, "%s/%s had nowhere to go (%s)",
                                   homeless->id.namespace, homeless->id.name, homeless->misfit);
    if (should_wait(drain, api, &drain->no_room_since, false)) return false;
    drain->waiting_for = NULL;
    /* A pool that is scaled to nothing grows only once a pod is pending. */
    if (drain->room.may_grow && !census->other_nodes->count) return true;
    /* A workload with more replicas can spare one, to get the scheduler's own verdict. */
    if (is_rollout(drain))
        return !only_replica ||
               spot_end_drain(drain, SPOT_DRAIN_NO_ROOM,
                              "ran %s/%s, which no other node could run (%s). Nothing was evicted",
                              only_replica->id.namespace, only_replica->id.name,
                              only_replica->misfit);

    const char *budgets = spot_hopeless_budgets(api, &drain->cluster, census);
    if (*budgets)
        return spot_end_drain(drain, SPOT_DRAIN_NO_ROOM,
                              "ran pods that no other node could run, so these disruption budgets "
                              "could never be met: %s. Nothing was evicted",
                              budgets);
    for (size_t i = 0; i < census->pod_count; i++)
        if (census->pods[i].misfit && !census->pods[i].workload->tolerates_cordon)
            strand(drain, census->pods[i].workload, census->pods[i].misfit);
    return true;
}

bool spot_check_replacements(spot_draining *drain, const spot_api *api) {
    for (spot_workload *each = drain->census.workloads; each && !drain->ignores_pace;
         each = each->next) {
        /* A pod that is ending may be what takes up the room. */
        if (!spot_pods_away(each) || !each->now.unschedulable || each->now.terminating) {
            each->stuck_since = 0;
            continue;
        }
        if (should_wait(drain, api, &each->stuck_since, true)) continue;
        const char *why = each->now.reason ? each->now.reason : "it is unschedulable";
        if (is_rollout(drain))
            return spot_end_drain(
                drain, SPOT_DRAIN_NO_ROOM,
                "had a pod whose replacement, %s/%s, has no node. The scheduler says: %s",
                each->owner.namespace, each->now.unready_pod, why);
        strand(drain, each, why);
    }
    return true;
}
