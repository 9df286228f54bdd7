#include "rollout/cordon.h"

#include <string.h>
#include <time.h>

#include "api/http/retry.h"

/* The service controller ignores a cordon. */
#define EXCLUSION_LABEL "node.kubernetes.io/exclude-from-external-load-balancers"
#define CORDONED_MARK "terraform-provider-spot/cordoned"
#define EXCLUDED_MARK "terraform-provider-spot/excluded"
/* Holds "FROM" during a drain, and "FROM UNTIL" after one that failed. */
#define SPAN_MARK "terraform-provider-spot/drained"

static spot_drain_span span_of(tf_arena *arena, const tf_value *node) {
    const char *text = spot_annotation_of(node, SPAN_MARK),
               *space = text ? strchr(text, ' ') : NULL;
    return space ? (spot_drain_span){tf_copy_bytes(arena, text, (size_t)(space - text)), space + 1}
                 : (spot_drain_span){text, NULL};
}

spot_drain_span spot_earlier_drains(tf_arena *arena, const tf_value *nodes) {
    spot_drain_span all = {NULL, ""};
    for (size_t i = 0; i < nodes->count; i++) {
        spot_drain_span one = span_of(arena, nodes->items[i].value);
        if (!one.from) continue;
        if (!all.from || strcmp(one.from, all.from) < 0) all.from = one.from;
        if (all.until && (!one.until || strcmp(one.until, all.until) > 0)) all.until = one.until;
    }
    return all;
}

bool spot_is_during(spot_drain_span span, const char *moment) {
    return span.from && moment && strcmp(moment, span.from) >= 0 &&
           (!span.until || strcmp(moment, span.until) <= 0);
}

static const tf_value *with_metadata(tf_arena *arena, const tf_value *patch, const char *path,
                                     const char *key, const char *value) {
    return tf_with_path(arena, patch, path,
                        tf_with(arena, tf_dig(patch, path), key, tf_string(arena, value)));
}

static const tf_value *with_mark(tf_arena *arena, const tf_value *patch, const char *mark,
                                 const char *value) {
    return with_metadata(arena, patch, "metadata.annotations", mark, value);
}

static const tf_value *with_cordon(tf_arena *arena, const tf_value *patch, bool on) {
    patch = tf_with_path(arena, patch, "spec.unschedulable", on ? &tf_true : &tf_null);
    return with_mark(arena, patch, CORDONED_MARK, on ? "true" : NULL);
}

static const tf_value *with_exclusion(tf_arena *arena, const tf_value *patch, bool on) {
    patch = with_metadata(arena, patch, "metadata.labels", EXCLUSION_LABEL, on ? "true" : NULL);
    return with_mark(arena, patch, EXCLUDED_MARK, on ? "true" : NULL);
}

/* These two give null if there is nothing to do. */
static const tf_value *cordon_patch(tf_arena *arena, const tf_value *node) {
    const tf_value *patch = &tf_null;
    if (!tf_dig(node, "spec.unschedulable")->truth) patch = with_cordon(arena, patch, true);
    if (!spot_label_of(node, EXCLUSION_LABEL)) patch = with_exclusion(arena, patch, true);
    spot_drain_span span = span_of(arena, node);
    if (span.from && !span.until) return patch;
    return with_mark(arena, patch, SPAN_MARK,
                     span.from ? span.from : tf_timestamp(arena, time(NULL)));
}

static const tf_value *uncordon_patch(tf_arena *arena, const tf_value *node) {
    const tf_value *patch = &tf_null;
    if (spot_annotation_of(node, CORDONED_MARK)) patch = with_cordon(arena, patch, false);
    if (spot_annotation_of(node, EXCLUDED_MARK)) patch = with_exclusion(arena, patch, false);
    spot_drain_span span = span_of(arena, node);
    if (!span.from || span.until) return patch;
    /* A StatefulSet makes its next pod only once the evicted one has ended. */
    const char *until = tf_timestamp(arena, time(NULL) + tf_real_span(TF_MINUTE) / TF_SECOND);
    return with_mark(arena, patch, SPAN_MARK, tf_format(arena, "%s %s", span.from, until));
}

typedef struct {
    spot_collection nodes;
    tf_builder patches; /* By the node's name. */
} patching;

static spot_result send_patch(const spot_api *api, size_t index, void *context) {
    const patching *work = context;
    const tf_item *item = &work->patches.items[index];
    spot_result result = spot_write_once(api, work->nodes, "PATCH", item->key, item->value);
    return result.status == SPOT_OK || spot_is_gone(result) ? spot_success(&tf_null) : result;
}

static spot_result patch_nodes(spot_throttle *throttle, const spot_api *api,
                               const spot_cluster *cluster, const tf_value *nodes,
                               const tf_value *(*patch_for)(tf_arena *, const tf_value *)) {
    patching work = {{.plural = "nodes", .cluster = cluster}, {.arena = api->arena}};
    for (size_t i = 0; i < nodes->count; i++) {
        const tf_value *patch = patch_for(api->arena, nodes->items[i].value);
        if (!tf_is_null(patch)) tf_put(&work.patches, spot_name_of(nodes->items[i].value), patch);
    }
    const spot_result *results =
        spot_send_batch(throttle, api, work.patches.count, send_patch, &work);
    for (size_t i = 0; i < work.patches.count; i++)
        if (results[i].status != SPOT_OK) return results[i];
    return spot_success(tf_bool(work.patches.count));
}

spot_result spot_cordon(spot_throttle *throttle, const spot_api *api, const spot_cluster *cluster,
                        const tf_value *nodes) {
    return patch_nodes(throttle, api, cluster, nodes, cordon_patch);
}

typedef struct {
    spot_target target;
    const tf_value *pool;
    spot_throttle throttle;
} uncordoning;

static spot_result attempt_uncordon(const spot_api *api, void *context) {
    uncordoning *work = context;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, api, work->target, work->pool);
    return nodes.status == SPOT_OK
               ? patch_nodes(&work->throttle, api, &cluster, nodes.body, uncordon_patch)
               : nodes;
}

spot_result spot_uncordon_pool(const spot_api *api, spot_target target, const tf_value *pool) {
    spot_api brief = {.client = api->client,
                      .arena = api->arena,
                      .ignore_cancel = true,
                      .deadline = tf_now() + (tf_stopped() ? 20 * TF_SECOND : TF_MINUTE)};
    return spot_retry(&brief, attempt_uncordon, &(uncordoning){target, pool, {0}});
}

bool spot_is_left_cordoned(const tf_value *node) {
    return (spot_annotation_of(node, CORDONED_MARK) && tf_dig(node, "spec.unschedulable")->truth) ||
           (spot_annotation_of(node, EXCLUDED_MARK) && spot_label_of(node, EXCLUSION_LABEL));
}

const char *spot_uncordon_commands(tf_arena *arena, const char *nodes) {
    return tf_format(arena,
                     "  kubectl uncordon %s\n"
                     "  kubectl label nodes %s " EXCLUSION_LABEL "-\n"
                     "  kubectl annotate nodes %s " CORDONED_MARK "- " EXCLUDED_MARK "- " SPAN_MARK
                     "-",
                     nodes, nodes, nodes);
}
