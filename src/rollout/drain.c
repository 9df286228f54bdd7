#include "rollout/drain.h"

#include "api/kube/wait.h"
#include "tfplugin6/text.h"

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

static const char *evict_all(const spot_api *api, const spot_cluster *cluster,
                             const tf_value *nodes) {
    const char *named = "";
    size_t left = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        spot_result pods = spot_list_pods(api, cluster, spot_name_of(nodes->items[i].value));
        if (pods.status != SPOT_OK)
            return tf_format(api->arena, "had pods that could not be listed (%s)", pods.message);
        for (size_t j = 0; j < pods.body->count; j++) {
            if (!must_leave(pods.body->items[j].value)) continue;
            const char *pod = evict(api, cluster, pods.body->items[j].value);
            if (++left <= MOST_PODS_NAMED) named = tf_text_list_add(api->arena, named, pod);
        }
    }
    return left ? tf_format(api->arena, "still ran %zu pods: %s%s", left, named,
                            left > MOST_PODS_NAMED ? ", and more" : "")
                : NULL;
}

typedef struct {
    spot_target target;
    bool has_no_ca;
} draining;

/* One round. The autoscaler may add nodes meanwhile, so each round lists them again. */
static const char *progress(const spot_api *api, const tf_value *pool, void *context) {
    draining *work = context;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, api, work->target, pool);
    work->has_no_ca = nodes.status == SPOT_NO_CA;
    if (nodes.status == SPOT_NOT_FOUND || work->has_no_ca) return NULL;
    if (nodes.status != SPOT_OK)
        return tf_format(api->arena, "had nodes that could not be read (%s)", nodes.message);
    /* All are cordoned first, so that no pod moves from one of them to another. */
    for (size_t i = 0; i < nodes.body->count; i++) {
        const tf_value *node = nodes.body->items[i].value;
        if (tf_dig(node, "spec.unschedulable")->truth) continue;
        spot_result result = set_cordon(api, &cluster, node, true);
        if (result.status != SPOT_OK)
            return tf_format(api->arena, "had a node that could not be cordoned (%s)",
                             result.message);
    }
    return evict_all(api, &cluster, nodes.body);
}

spot_result spot_drain_pool(const spot_api *api, spot_target target, const tf_value *pool) {
    spot_result cloudspace = spot_get_cloudspace_of(api, target, pool);
    if (spot_is_gone(cloudspace) ||
        (cloudspace.status == SPOT_OK &&
         (!spot_endpoint_of(cloudspace.body) || spot_is_being_deleted(cloudspace.body))))
        return spot_success(&tf_null);
    draining work = {.target = target};
    spot_watch watch = {target, tf_format(api->arena, "pool \"%s\"", target.name), api->deadline,
                        progress, .context = &work};
    spot_wait wait = spot_watch_until(api, pool, &watch);
    if (work.has_no_ca)
        return spot_failure(api->arena, SPOT_NO_CA, "had a cluster that Spot supplies no CA for");
    if (wait.end == SPOT_WAIT_DONE || spot_is_gone(wait.last_poll)) return spot_success(&tf_null);
    return spot_failure(api->arena,
                        wait.end == SPOT_WAIT_INTERRUPTED ? SPOT_CANCELLED : SPOT_TRANSIENT, "%s",
                        wait.how_far);
}

spot_result spot_uncordon_pool(const spot_api *api, spot_target target, const tf_value *pool) {
    spot_api brief = spot_limited(api, TF_MINUTE);
    brief.ignore_cancel = true;
    spot_cluster cluster;
    spot_result nodes = spot_read_pool_nodes(&cluster, &brief, target, pool), result = nodes;
    for (size_t i = 0; nodes.status == SPOT_OK && i < nodes.body->count; i++) {
        const tf_value *node = nodes.body->items[i].value;
        spot_result lifted =
            tf_is_null(tf_dig(node, MARK_PATH)) ? nodes : set_cordon(&brief, &cluster, node, false);
        if (lifted.status != SPOT_OK) result = lifted;
    }
    return result;
}
