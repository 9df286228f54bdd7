/* A drain is a series of rounds. Each lists the cluster's nodes and pods anew, so it follows an
 * autoscaler, a Job that finishes, and another drain. Start at spot_drain_pool. */
#include "rollout/drain.h"

#include <stdlib.h>
#include <string.h>

#include "api/cache/entries.h"
#include "api/http/retry.h"
#include "api/spot/cloudspaces.h"
#include "api/spot/pools.h"
#include "rollout/draining.h"
#include "tfplugin6/log.h"
#include "tfplugin6/text.h"

#define PATIENCE (30 * TF_SECOND)
#define LONGEST_PAUSE (2 * TF_SECOND)
#define VOLUME_TIMEOUT (2 * TF_MINUTE)

typedef enum { WAITED, ADVANCED, FINISHED } round_end;

typedef struct {
    spot_cache_entry entry;
    spot_census shared;
} drain_turn;

/* SPOT_NOT_FOUND if there is no cluster to drain: it is going, or was never up. */
static spot_result open_cluster(spot_draining *drain, const spot_api *api) {
    if (drain->cluster.url) return spot_success(&tf_null);
    spot_result result = spot_get_cloudspace_of(api, drain->request->target, drain->request->pool);
    if (result.status != SPOT_OK) return result;
    bool was_ready = spot_has_been_ready(result.body);
    if (spot_is_being_deleted(result.body) || (!spot_endpoint_of(result.body) && !was_ready))
        return spot_failure(api->arena, SPOT_NOT_FOUND, "there is no cluster");
    if (!spot_endpoint_of(result.body))
        return spot_failure(api->arena, SPOT_TRANSIENT,
                            "the cloudspace has been ready, but now shows no endpoint");
    spot_cluster cluster;
    result = spot_open_cluster(&cluster, api, result.body);
    if (result.status == SPOT_OK)
        drain->cluster = (spot_cluster){tf_copy_text(drain->arena, cluster.url),
                                        tf_copy_text(drain->arena, cluster.ca_pem)};
    return result;
}

/* Servers that have not joined and nodes that lack the label look alike, but for such a node. */
static bool check_labels(spot_draining *drain) {
    const tf_value *nodes = drain->census.nodes, *pool = drain->request->pool;
    if ((int64_t)drain->census.own_nodes->count >= spot_servers_held(pool)) return true;
    for (size_t i = 0; i < nodes->count; i++) {
        const tf_value *node = nodes->items[i].value;
        const char *class = spot_label_of(node, SPOT_CLASS_LABEL),
                   *own = tf_text(tf_dig(pool, "spec.serverClass"));
        if (!spot_label_of(node, SPOT_POOL_LABEL) &&
            !spot_label_of(node, "node-role.kubernetes.io/control-plane") &&
            (!class || !own || tf_text_equal(class, own)))
            return spot_end_drain(drain, SPOT_DRAIN_BLIND,
                                  "had nodes that cannot be told from the others, since the node "
                                  "%s lacks the label " SPOT_POOL_LABEL,
                                  spot_name_of(node));
    }
    return true;
}

static round_end lose_sight(spot_draining *drain, const spot_api *api, spot_result result) {
    drain->census.nodes = NULL;
    drain->census.pod_count = 0;
    if (!drain->blind_since) drain->blind_since = tf_now();
    spot_check_for_teardown(drain, api);
    drain->waiting_for =
        tf_format(api->arena, "had nodes or pods that could not be read (%s)", result.message);
    bool may_clear =
        result.status == SPOT_TRANSIENT || result.status == SPOT_CANCELLED || result.code == 410;
    if (!may_clear || drain->is_teardown || tf_now() - drain->blind_since >= SPOT_RETRY_SPAN)
        spot_end_drain(drain, SPOT_DRAIN_BLIND, "%s", drain->waiting_for);
    drain->is_down = may_clear;
    return WAITED;
}

static round_end run_round(spot_draining *drain, const spot_api *api) {
    spot_drain_report *report = &drain->report;
    spot_api reader = *api;
    reader.retry_until = tf_now() + 15 * TF_SECOND;
    drain->waiting_for = NULL;
    spot_result result = spot_take_census(&drain->census, &reader, &drain->cluster,
                                          drain->request->pool, !drain->has_begun);
    if (result.status != SPOT_OK) return lose_sight(drain, api, result);
    drain->blind_since = 0;
    drain->is_down = false;
    spot_check_for_teardown(drain, api);
    /* What a killed run left must be undone too, if this one fails. */
    for (size_t i = 0; i < drain->census.own_nodes->count; i++)
        report->has_cordoned |= spot_is_left_cordoned(drain->census.own_nodes->items[i].value);
    if (!drain->has_begun && (!check_labels(drain) || !spot_check_room_first(drain, api)))
        return WAITED;

    /* All are cordoned first, so that no pod moves from one of them to another. */
    drain->has_begun = report->has_cordoned = true;
    result = spot_cordon(&drain->throttle, api, &drain->cluster, drain->census.own_nodes);
    if (result.status != SPOT_OK) {
        drain->waiting_for =
            tf_format(api->arena, "a node could not be cordoned (%s)", result.message);
        if (spot_is_refusal(result))
            spot_end_drain(drain, SPOT_DRAIN_REFUSED, "had a node that could not be cordoned (%s)",
                           result.message);
        return WAITED;
    }
    spot_follow_replicas(drain, api);
    if (!spot_check_replacements(drain, api)) return WAITED;
    spot_evictions next =
        spot_next_evictions(api->arena, &drain->census, drain->request->pace, drain->ignores_pace);
    /* A pod may have landed between the census and a cordon. */
    if (spot_evict(drain, api, next) || result.body->truth) return ADVANCED;
    return next.is_done ? FINISHED : WAITED;
}

/* An evicted pod can be gone before its replacement is made, and then no list shows it. */
static void share_pods_away(spot_census *census) {
    for (const spot_workload *each = census->workloads; each; each = each->next) {
        if (!each->evicted && !each->chosen) continue;
        bool has_pods_away = !spot_is_kind(each, "Pod") && (each->chosen || spot_pods_away(each));
        spot_share_wanted(census, each, has_pods_away ? each->wanted + each->broken : 0);
    }
}

/* Drains of one cluster take turns, so that each counts the pods that the other has just evicted.
 */
static round_end take_turn(spot_draining *drain, const spot_api *api) {
    spot_api brief = spot_limited(api, 15 * TF_SECOND);
    spot_result result = open_cluster(drain, &brief);
    if (result.status == SPOT_NOT_FOUND) return FINISHED;
    if (result.status != SPOT_OK) return lose_sight(drain, api, result);
    drain_turn *turn = spot_cache_entry_of(api->client, "drain", drain->cluster.url, sizeof *turn);
    if (!spot_lock_by_deadline(&turn->entry.lock, api))
        return lose_sight(drain, api, spot_lock_timed_out());
    if (!turn->shared.arena) turn->shared.arena = spot_cache_entry_clear(&turn->entry);
    drain->census.shared = &turn->shared;
    round_end end = run_round(drain, api);
    share_pods_away(&drain->census);
    spot_deadline_unlock(&turn->entry.lock);
    return end;
}

typedef struct {
    const tf_value *nodes;
    spot_phrases attached;
} volume_check;

static void note_volume(const tf_value *attachment, void *context) {
    volume_check *work = context;
    const char *node = tf_text(tf_dig(attachment, "spec.nodeName")),
               *volume = tf_text(tf_dig(attachment, "spec.source.persistentVolumeName"));
    if (node && !tf_is_null(tf_get(work->nodes, node)))
        spot_add_phrase(&work->attached, "%s", volume ? volume : spot_name_of(attachment));
}

/* A volume that is attached when its server goes can take days to free. A DaemonSet's never
 * detaches, so the wait has a bound. */
static void await_volumes(spot_draining *drain, const spot_api *api) {
    spot_collection attachments = {.plural = "volumeattachments",
                                   .cluster = &drain->cluster,
                                   .api_version = "storage.k8s.io/v1"};
    spot_api bounded = spot_limited(api, VOLUME_TIMEOUT);
    if (bounded.deadline > api->deadline) bounded.deadline = api->deadline;
    spot_result result;
    do {
        volume_check work = {drain->census.own_nodes, {.arena = drain->arena}};
        result = spot_list_each(&bounded, attachments, note_volume, &work);
        if (result.status == SPOT_OK) drain->report.volumes = work.attached;
    } while (result.status == SPOT_OK && drain->report.volumes.count &&
             spot_sleep_within(&bounded, tf_now() + LONGEST_PAUSE));
    if (tf_stopped() && !api->ignore_cancel)
        spot_end_drain(drain, SPOT_DRAIN_INTERRUPTED, "had volumes that may still be attached");
}

static void finish(spot_draining *drain, const spot_api *api) {
    for (size_t i = 0; i < drain->census.pod_count; i++) {
        const spot_pod *pod = &drain->census.pods[i];
        spot_add_phrase(&drain->report.passed_over, "%s/%s (%s)", pod->id.namespace, pod->id.name,
                        pod->is_stuck ? "stuck terminating"
                        : !pod->is_ready && pod->workload->keeps_unready
                            ? "not Ready, and held by a budget"
                            : "it came back to a cordoned node");
    }
    if (drain->census.nodes && drain->census.own_nodes->count) await_volumes(drain, api);
}

/* A round that the end of the drain cut short has nothing to say, so the one before it speaks. The
 * caller frees `*last_seen`. */
static const char *describe_round(char **last_seen, const spot_draining *drain,
                                  const spot_api *api) {
    if (drain->census.nodes) {
        free(*last_seen);
        *last_seen = tf_must(strdup(spot_describe_drain(drain, api->arena)));
    }
    bool is_over = tf_stopped() || tf_now() >= api->deadline;
    return drain->census.nodes || (is_over && *last_seen) ? *last_seen : drain->waiting_for;
}

/* While it waits, a large cluster is being listed for half of the time at most. */
static tf_millis next_pause(tf_millis *backoff, round_end end, tf_millis took) {
    if (end == ADVANCED) return *backoff = 200;
    if (*backoff < LONGEST_PAUSE) *backoff += *backoff / 2 + 100;
    return took > *backoff ? took : *backoff;
}

static void run_rounds(spot_draining *drain, const spot_api *api) {
    tf_millis backoff = 0, logged_at = 0;
    char *last_seen = NULL;
    for (bool goes_on = true; goes_on;) {
        spot_api round = spot_scratch(api);
        tf_millis began = tf_now();
        drain->awaits_pool = false;
        round_end end = take_turn(drain, &round);
        const char *how_far = describe_round(&last_seen, drain, &round);
        if (end == FINISHED)
            finish(drain, &round);
        else
            spot_check_for_stall(drain, end == ADVANCED, how_far);
        goes_on = end != FINISHED && !drain->report.why;
        if (goes_on && (!logged_at || tf_now() - logged_at >= TF_MINUTE)) {
            tf_log(TF_LOG_INFO, "draining the pool \"%s\", which %s", drain->request->target.name,
                   how_far);
            logged_at = tf_now();
        }
        tf_millis pause = next_pause(&backoff, end, tf_now() - began);
        if (goes_on && !spot_sleep_within(api, tf_now() + pause))
            goes_on = spot_end_drain(
                drain, tf_stopped() ? SPOT_DRAIN_INTERRUPTED : SPOT_DRAIN_TIMED_OUT, "%s", how_far);
        tf_arena_free(round.arena);
        drain->census.nodes = NULL;
    }
    free(last_seen);
}

spot_drain_report spot_drain_pool(const spot_api *api, const spot_drain_request *request) {
    spot_phrases none = {.arena = api->arena};
    tf_millis quarter = (api->deadline - tf_now()) / 4;
    spot_draining drain = {.request = request,
                           .arena = api->arena,
                           .census.arena = api->arena,
                           .report = {.bare_pods = none,
                                      .local_data = none,
                                      .stranded = none,
                                      .passed_over = none,
                                      .forced = none,
                                      .volumes = none},
                           .patience = quarter < PATIENCE ? quarter : PATIENCE};
    if (spot_servers_held(request->pool)) run_rounds(&drain, api);

    spot_drain_report report = drain.report;
    bool may_go = request->outlook == SPOT_CLOUDSPACE_MAY_GO && !request->has_successor;
    bool is_forced = request->force && report.end != SPOT_DRAIN_TIMED_OUT;
    if (report.why && report.end != SPOT_DRAIN_INTERRUPTED &&
        (is_forced || drain.is_teardown || (may_go && drain.is_down))) {
        report.cut_short = report.why;
        report.why = NULL;
        report.end = SPOT_DRAINED;
    }
    report.was_teardown = drain.is_teardown;
    return report;
}
