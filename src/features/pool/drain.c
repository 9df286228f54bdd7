/* Moves pods off a pool's nodes before it is deleted, as kubectl drain does. */
#include <stdlib.h>
#include <string.h>

#include "api/spot/pools.h"
#include "engine/wait.h"
#include "features/feature_list.h"
#include "features/pool/pool_nodes.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "drain_before_delete", .type = TF_BOOL, .flags = PROVIDER_ONLY,
     .default_value = &tf_false,
     .doc = "Before the pool is deleted, cordon its nodes and evict their pods, within "
            "`timeouts.delete`. It must be applied before the change that deletes the pool. The "
            "default is `false`."},
    {0},
};
// clang-format on

enum { MOST_PODS_NAMED = 20 };

/* Marks our own cordons, so that a failed drain lifts those alone, a killed run's included. */
#define MARK_PATH "metadata.annotations.terraform-provider-spot/cordoned"

static spot_result set_cordon(const spot_api *api, const spot_cluster *cluster,
                              const tf_value *node, bool on) {
    const tf_value *patch =
        tf_with_path(api->arena, &tf_null, "spec.unschedulable", on ? &tf_true : &tf_null);
    patch = tf_with_path(api->arena, patch, MARK_PATH, tf_string(api->arena, on ? "true" : NULL));
    spot_result result = spot_patch(api, (spot_collection){.plural = "nodes", .cluster = cluster},
                                    spot_name_of(node), patch);
    return spot_is_gone(result) ? spot_success(&tf_null) : result;
}

/* A DaemonSet would only make its pod again, and a mirror pod belongs to the node itself. */
static bool must_leave(const tf_value *pod) {
    const char *phase = tf_text(tf_dig(pod, "status.phase"));
    if (tf_text_equal(phase, "Succeeded") || tf_text_equal(phase, "Failed")) return false;
    if (spot_annotation_of(pod, "kubernetes.io/config.mirror")) return false;
    const tf_value *owners = tf_dig(pod, "metadata.ownerReferences");
    for (size_t i = 0; i < owners->count; i++)
        if (tf_text_equal(tf_text(tf_get(owners->items[i].value, "kind")), "DaemonSet"))
            return false;
    return true;
}

/* Asks for the pod's eviction, and says why it is still there. */
static const char *evict(const spot_api *api, const spot_cluster *cluster, const tf_value *pod) {
    spot_result result =
        spot_is_being_deleted(pod) ? spot_success(pod) : spot_evict_pod(api, cluster, pod);
    const char *namespace = tf_text(tf_dig(pod, "metadata.namespace"));
    const char *why = result.status == SPOT_OK ? "terminating"
                      : result.code == 429     ? "held by a disruption budget"
                                               : result.message;
    return tf_format(api->arena, "%s/%s (%s)", namespace ? namespace : "", spot_name_of(pod), why);
}

static const char *evict_all(spot_op *op, const spot_cluster *cluster, const tf_value *nodes) {
    const char *named = "";
    size_t left = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        spot_result pods = spot_list_pods(&op->api, cluster, spot_name_of(nodes->items[i].value));
        if (pods.status != SPOT_OK)
            return tf_format(op->arena, "had pods that could not be listed (%s)", pods.message);
        for (size_t j = 0; j < pods.body->count; j++) {
            if (!must_leave(pods.body->items[j].value)) continue;
            const char *pod = evict(&op->api, cluster, pods.body->items[j].value);
            if (++left <= MOST_PODS_NAMED) named = tf_text_list_add(op->arena, named, pod);
        }
    }
    return left ? tf_format(op->arena, "still ran %zu pods: %s%s", left, named,
                            left > MOST_PODS_NAMED ? ", and more" : "")
                : NULL;
}

/* The delete of a deposed or a removed pool goes by its state, which no edit can reach. */
static const char *how_to_skip(const spot_op *op) {
    return tf_format(op->arena, "To delete it with no drain, run once with SPOT_SKIP_DRAIN=%s.",
                     op->name);
}

static bool is_skipped(const spot_op *op) {
    const char *names = getenv("SPOT_SKIP_DRAIN");
    return names && strstr(names, op->name);
}

/* One round. The autoscaler may add nodes meanwhile, so each round lists them again. */
static const char *drain_progress(spot_op *op, const tf_value *pool, const void *unused) {
    (void)unused;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, op, pool);
    if (nodes.status == SPOT_NOT_FOUND) return NULL;
    if (nodes.status == SPOT_NO_CA) {
        spot_fail_to(op, "drain", nodes, how_to_skip(op));
        return NULL;
    }
    if (nodes.status != SPOT_OK)
        return tf_format(op->arena, "had nodes that could not be read (%s)", nodes.message);
    /* All are cordoned first, so that no pod moves from one of them to another. */
    for (size_t i = 0; i < nodes.body->count; i++) {
        const tf_value *node = nodes.body->items[i].value;
        if (tf_dig(node, "spec.unschedulable")->truth) continue;
        spot_result result = set_cordon(&op->api, &cluster, node, true);
        if (result.status != SPOT_OK)
            return tf_format(op->arena, "had a node that could not be cordoned (%s)",
                             result.message);
    }
    return evict_all(op, &cluster, nodes.body);
}

static void lift_cordons(spot_op *op) {
    op->api = spot_limited(&op->api, TF_MINUTE);
    op->api.ignore_cancel = true;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, op, op->live), result = nodes;
    for (size_t i = 0; nodes.status == SPOT_OK && i < nodes.body->count; i++) {
        const tf_value *node = nodes.body->items[i].value;
        spot_result lifted = tf_is_null(tf_dig(node, MARK_PATH))
                                 ? nodes
                                 : set_cordon(&op->api, &cluster, node, false);
        if (lifted.status != SPOT_OK) result = lifted;
    }
    tf_add_to_error(
        op->call,
        result.status == SPOT_OK
            ? "The pool is kept, and its nodes are uncordoned."
            : tf_format(op->arena,
                        "The pool is kept, but its nodes may still be cordoned (%s). Run: kubectl "
                        "uncordon -l '" SPOT_POOL_LABEL " in (%s)'",
                        result.message,
                        tf_join_texts(op->arena, spot_node_pool_names(op->arena, op->live))));
}

static void uncordon(spot_op *op, const tf_value *state) {
    if (tf_get(state, "drain_before_delete")->truth) lift_cordons(op);
}

static bool has_a_cluster(spot_op *op) {
    spot_result cloudspace =
        spot_get(&op->api, spot_parents_of(op), spot_parent_name(op->kind, op->live));
    if (cloudspace.status != SPOT_OK) return !spot_is_gone(cloudspace);
    return spot_endpoint_of(cloudspace.body) && !spot_is_being_deleted(cloudspace.body);
}

static bool before_delete(spot_op *op, const tf_value *state) {
    if (!tf_get(state, "drain_before_delete")->truth || spot_is_being_deleted(op->live) ||
        is_skipped(op) || !has_a_cluster(op))
        return true;
    spot_wait wait = spot_wait_until(op, op->live, op->deadline, drain_progress, NULL);
    if (op->call->failed || wait.end == SPOT_WAIT_DONE || spot_is_gone(wait.last_poll))
        return !op->call->failed;
    tf_error(op->call, NULL, "The pool could not be drained",
             "When %s, the %s %s. Make room for the pods or relax their budgets, and run again. %s",
             wait.end == SPOT_WAIT_INTERRUPTED ? "the run was interrupted" : "time ran out",
             spot_subject(op), wait.how_far, how_to_skip(op));
    uncordon(op, state);
    return false;
}

/* The scheduler may have put pods on the new pool's first nodes, so a rollback always drains. */
static bool before_undo(spot_op *op, const tf_value *planned) {
    if (!op->live || !spot_servers_held(op->live) || is_skipped(op) || !has_a_cluster(op))
        return true;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, op, op->live);
    const char *how_far = "had nodes that could not be read";
    if (nodes.status != SPOT_OK && !tf_get(planned, "drain_before_delete")->truth) return true;
    if (nodes.status == SPOT_OK) {
        spot_wait wait = spot_wait_until(op, op->live, op->deadline, drain_progress, NULL);
        if (wait.end == SPOT_WAIT_DONE || spot_is_gone(wait.last_poll)) return true;
        how_far = wait.how_far;
    }
    tf_add_to_error(
        op->call,
        tf_format(op->arena, "It could not be drained to be deleted again: it %s.", how_far));
    lift_cordons(op);
    return false;
}

const spot_feature spot_drain = {
    .before_undo = before_undo,
    .fields = fields,
    .before_delete = before_delete,
    .after_failed_delete = uncordon,
};
