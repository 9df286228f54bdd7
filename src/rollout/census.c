#include "rollout/census.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/cluster/scheduling.h"
#include "tfplugin6/text.h"

enum { BUCKETS = 4096, CRITICAL_PRIORITY = 2000000000 };

typedef struct {
    spot_census *census;
    tf_arena *arena, *scratch;
    const tf_value *nodes_by_name;
    const char *stuck_before;
    bool checks_fit;
    size_t capacity;
} counting;

bool spot_is_kind(const spot_workload *workload, const char *kind) {
    return tf_text_equal(workload->owner.kind, kind);
}

static spot_workload **bucket_of(spot_census *census, spot_reference owner) {
    if (!census->buckets) census->buckets = TF_NEW(census->arena, spot_workload *, BUCKETS);
    size_t hash = 0;
    const char *const words[] = {owner.namespace, owner.name};
    for (size_t i = 0; i < TF_COUNT(words); i++)
        for (const char *at = words[i]; *at; at++)
            hash = (hash * 31 + (unsigned char)*at) % BUCKETS;
    return &census->buckets[hash];
}

static spot_workload *find_workload(spot_census *census, spot_reference owner) {
    spot_workload *found = *bucket_of(census, owner);
    while (found &&
           !(tf_text_equal(found->owner.name, owner.name) && spot_is_kind(found, owner.kind) &&
             tf_text_equal(found->owner.namespace, owner.namespace)))
        found = found->next_in_bucket;
    return found;
}

static spot_workload *workload_for(spot_census *census, spot_reference owner) {
    spot_workload *found = find_workload(census, owner);
    if (found) return found;
    tf_arena *arena = census->arena;
    spot_workload **bucket = bucket_of(census, owner);
    found = TF_NEW(arena, spot_workload, 1);
    *found = (spot_workload){
        .next = census->workloads,
        .next_in_bucket = *bucket,
        .owner = {tf_copy_text(arena, owner.api_version), tf_copy_text(arena, owner.kind),
                  tf_copy_text(arena, owner.namespace), tf_copy_text(arena, owner.name), NULL}};
    return census->workloads = *bucket = found;
}

void spot_share_wanted(spot_census *census, const spot_workload *workload, int pods) {
    spot_workload *shared = (pods ? workload_for : find_workload)(census->shared, workload->owner);
    if (shared) shared->wanted = pods;
}

static bool has_empty_dir(const tf_value *pod) {
    const tf_value *volumes = tf_dig(pod, "spec.volumes");
    for (size_t i = 0; i < volumes->count; i++)
        if (!tf_is_null(tf_get(volumes->items[i].value, "emptyDir"))) return true;
    return false;
}

static void count_unready(counting *work, spot_workload *workload, const tf_value *pod,
                          const char *made_at) {
    const tf_value *scheduled = spot_condition_of(pod, "PodScheduled");
    bool is_unschedulable = tf_text_equal(tf_text(tf_get(scheduled, "reason")), "Unschedulable");
    bool is_replacement = spot_is_during(work->census->earlier, made_at);
    workload->now.unready++;
    workload->now.replacements += is_replacement;
    if (!is_replacement) return;
    workload->now.unschedulable += is_unschedulable;
    if (workload->now.unready_pod && !is_unschedulable) return;
    const tf_value *statuses = tf_dig(pod, "status.containerStatuses");
    const char *reason =
        tf_text(is_unschedulable  ? tf_get(scheduled, "message")
                : statuses->count ? tf_dig(statuses->items[0].value, "state.waiting.reason")
                                  : &tf_null);
    workload->now.unready_pod = tf_copy_text(work->arena, spot_name_of(pod));
    workload->now.reason = tf_copy_text(work->arena, reason);
}

static void keep_pod(counting *work, spot_pod seen, const tf_value *pod) {
    spot_census *census = work->census;
    seen.id = spot_reference_to_pod(work->arena, pod);
    seen.made_at = tf_copy_text(work->arena, seen.made_at ? seen.made_at : "");
    seen.is_critical = spot_count_at(pod, "spec.priority") >= CRITICAL_PRIORITY;
    seen.has_local_data = has_empty_dir(pod);
    if (work->checks_fit && seen.is_ready)
        seen.misfit = spot_why_pod_fits_nowhere(work->arena, pod, census->other_nodes);
    if (seen.misfit) seen.labels = tf_clone(work->arena, tf_dig(pod, "metadata.labels"));
    seen.workload->tolerates_cordon = spot_tolerates_cordon(work->scratch, pod);
    seen.workload->now.leaving += !seen.is_terminating;
    if (census->pod_count == work->capacity) {
        work->capacity = 2 * work->capacity + 64;
        spot_pod *more = TF_NEW(work->arena, spot_pod, work->capacity);
        if (census->pod_count) memcpy(more, census->pods, census->pod_count * sizeof *more);
        census->pods = more;
    }
    census->pods[census->pod_count++] = seen;
}

static void count_pod(const tf_value *pod, void *context) {
    counting *work = context;
    spot_reference owner = spot_workload_of(work->scratch, pod);
    const char *node_name = tf_text(tf_dig(pod, "spec.nodeName"));
    bool is_own = node_name && !tf_is_null(tf_get(work->census->own_nodes, node_name));
    if (spot_needs_no_eviction(pod, owner) || (!is_own && tf_text_equal(owner.kind, "Pod"))) return;

    const char *ends_at = tf_text(tf_dig(pod, "metadata.deletionTimestamp"));
    spot_pod seen = {
        .workload = workload_for(work->census, owner),
        .made_at = tf_text(tf_dig(pod, "metadata.creationTimestamp")),
        .is_on_dead_node = node_name && !spot_is_ready(tf_get(work->nodes_by_name, node_name)),
        .is_terminating = ends_at,
        .is_stuck = ends_at && strcmp(ends_at, work->stuck_before) < 0};
    seen.is_ready = spot_is_ready(pod) && !seen.is_on_dead_node && !seen.is_terminating;
    if (seen.is_stuck)
        seen.workload->now.stuck++;
    else if (seen.is_terminating)
        seen.workload->now.terminating++;
    else if (seen.is_ready)
        seen.workload->now.ready++;
    else
        count_unready(work, seen.workload, pod, seen.made_at);
    if (is_own) keep_pod(work, seen, pod);
}

static int oldest_first(const void *a, const void *b) {
    return strcmp(((const spot_pod *)a)->made_at, ((const spot_pod *)b)->made_at);
}

/* A workload's first sight sets what it should have. An earlier drain, or one that runs beside this
 * one, may have pods of it away already, whose replacements may not have been made yet. */
static void update_wanted(spot_census *census, spot_workload *each) {
    if (!each->is_known) {
        bool follows_a_drain = census->earlier.from;
        int away = each->now.replacements;
        if (follows_a_drain && spot_is_kind(each, "StatefulSet")) away += each->now.terminating;
        each->wanted = each->now.ready + away;
        each->broken = each->now.unready - each->now.replacements;
        const spot_workload *shared = find_workload(census->shared, each->owner);
        if (shared && each->wanted < shared->wanted - each->broken)
            each->wanted = shared->wanted - each->broken;
        each->may_lack_pods = follows_a_drain && !(shared && shared->wanted) &&
                              !spot_is_kind(each, "Pod") && !spot_is_kind(each, "Job");
        each->was_stranded_before = each->now.unschedulable;
        each->is_known = true;
    }
    if (each->wanted < each->now.ready) each->wanted = each->now.ready;
    if (each->most_leaving < each->now.leaving) each->most_leaving = each->now.leaving;
}

static void sort_nodes(counting *work, const spot_api *api, const tf_value *pool) {
    spot_census *census = work->census;
    tf_builder all = {.arena = api->arena}, own = {.arena = api->arena},
               others = {.arena = api->arena};
    for (size_t i = 0; i < census->nodes->count; i++) {
        const tf_value *node = census->nodes->items[i].value;
        tf_put(&all, spot_name_of(node), node);
        if (spot_is_node_of(work->scratch, node, pool))
            tf_put(&own, spot_name_of(node), node);
        else if (work->checks_fit && !spot_node_problem(api, node, &tf_null))
            tf_push(&others, node);
    }
    work->nodes_by_name = tf_build(&all, TF_MAP);
    census->own_nodes = tf_build(&own, TF_MAP);
    census->other_nodes = tf_build(&others, TF_LIST);
}

spot_result spot_take_census(spot_census *census, const spot_api *api, const spot_cluster *cluster,
                             const tf_value *pool, bool checks_fit) {
    census->pod_count = 0;
    for (spot_workload *each = census->workloads; each; each = each->next)
        memset(&each->now, 0, sizeof each->now);
    spot_result result = spot_list_nodes(api, cluster, &tf_null);
    if (result.status != SPOT_OK) return result;
    census->nodes = result.body;
    census->earlier = spot_earlier_drains(api->arena, census->nodes);
    counting work = {
        .census = census,
        .arena = api->arena,
        .scratch = tf_arena_new(),
        .stuck_before = tf_timestamp(api->arena, time(NULL) - tf_real_span(TF_MINUTE) / TF_SECOND),
        .checks_fit = checks_fit};
    sort_nodes(&work, api, pool);
    result = work.nodes_by_name
                 ? spot_list_each(api, (spot_collection){.plural = "pods", .cluster = cluster},
                                  count_pod, &work)
                 : spot_failure(api->arena, SPOT_TRANSIENT, "the list has a node twice");
    tf_arena_free(work.scratch);
    if (result.status != SPOT_OK) return result;
    if (census->pod_count) qsort(census->pods, census->pod_count, sizeof(spot_pod), oldest_first);
    for (spot_workload *each = census->workloads; each; each = each->next)
        update_wanted(census, each);
    return result;
}
