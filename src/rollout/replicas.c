/* Corrects what a drain wants of each workload, where its pods alone do not show that. */
#include <string.h>

#include "rollout/draining.h"
#include "tfplugin6/text.h"

enum { MOST_REPLICAS = 1000000 }; /* So that a share of them fits an int. */

typedef struct {
    const spot_cluster *cluster;
    spot_workload **workloads;
} requests;

static spot_result read_workload(const spot_api *api, size_t index, void *context) {
    const requests *work = context;
    spot_api brief = spot_limited(api, 5 * TF_SECOND);
    return spot_read_workload(&brief, work->cluster, work->workloads[index]->owner);
}

/* Its pods usually account for what it lacks, so most workloads are never read. */
static bool is_due_for_a_read(spot_workload *each) {
    if (each->may_lack_pods && each->now.leaving) return true;
    if (!spot_pods_away(each) || spot_is_kind(each, "Job")) {
        each->read_at = 0;
        return false;
    }
    if (!each->read_at) each->read_at = tf_now();
    bool lacks_pods = each->now.ready + each->now.unready + each->now.terminating < each->wanted;
    return tf_now() - each->read_at >= (lacks_pods ? 1 : 30) * TF_SECOND;
}

/* A StatefulSet makes no pod after one that is not Ready, and a quota can refuse a Deployment's. */
static bool was_short_before_drains(const spot_census *census, const spot_workload *workload,
                                    const tf_value *owner) {
    if (spot_is_kind(workload, "StatefulSet")) return workload->broken;
    const char *failing_since =
        tf_text(tf_get(spot_condition_of(owner, "ReplicaFailure"), "lastTransitionTime"));
    return failing_since && census->earlier.from && strcmp(failing_since, census->earlier.from) < 0;
}

static void follow_owner(const spot_census *census, spot_workload *each, spot_result result) {
    int64_t replicas = 0;
    if (result.status != SPOT_NOT_FOUND &&
        !(result.status == SPOT_OK &&
          tf_as_integer(&replicas, tf_dig(result.body, "spec.replicas"))))
        return;
    int still_broken = each->now.unready - each->now.replacements;
    replicas -= each->broken < still_broken ? each->broken : still_broken;
    if (replicas < 0) replicas = 0;
    if (replicas > MOST_REPLICAS) replicas = MOST_REPLICAS;
    if (!each->may_lack_pods) {
        if (replicas < each->wanted) each->wanted = (int)replicas;
    } else if (replicas > each->wanted && !was_short_before_drains(census, each, result.body)) {
        each->wanted = (int)replicas;
    }
}

void spot_follow_replicas(spot_draining *drain, const spot_api *api) {
    size_t all = 0, count = 0;
    for (const spot_workload *each = drain->census.workloads; each; each = each->next) all++;
    requests work = {&drain->cluster, TF_NEW(api->arena, spot_workload *, all)};
    for (spot_workload *each = drain->census.workloads; each; each = each->next)
        if (is_due_for_a_read(each)) work.workloads[count++] = each;
    const spot_result *results =
        spot_send_batch(&drain->throttle, api, count, read_workload, &work);
    for (size_t i = 0; i < count; i++) {
        spot_workload *each = work.workloads[i];
        each->read_at = tf_now();
        follow_owner(&drain->census, each, results[i]);
        if (results[i].status != SPOT_TRANSIENT && results[i].status != SPOT_CANCELLED)
            each->may_lack_pods = false;
        if (each->may_lack_pods)
            drain->waiting_for =
                tf_format(api->arena, "the %s %s/%s could not be read (%s)", each->owner.kind,
                          each->owner.namespace, each->owner.name, results[i].message);
    }
}
