#include "api/cluster/pods.h"

#include <ctype.h>
#include <string.h>

#include "api/http/url.h"
#include "tfplugin6/text.h"

static const char *text_at(const tf_value *object, const char *path) {
    const char *text = tf_text(tf_dig(object, path));
    return text ? text : "";
}

spot_reference spot_reference_to_pod(tf_arena *arena, const tf_value *pod) {
    return (spot_reference){"v1", "Pod", tf_copy_text(arena, text_at(pod, "metadata.namespace")),
                            tf_copy_text(arena, text_at(pod, "metadata.name")),
                            tf_copy_text(arena, text_at(pod, "metadata.uid"))};
}

spot_reference spot_workload_of(tf_arena *arena, const tf_value *pod) {
    const tf_value *owners = tf_dig(pod, "metadata.ownerReferences"), *owner = NULL;
    for (size_t i = 0; i < owners->count; i++)
        if (tf_get(owners->items[i].value, "controller")->truth ||
            tf_text_equal(text_at(owners->items[i].value, "kind"), "DaemonSet"))
            owner = owners->items[i].value;
    if (!owner) return spot_reference_to_pod(arena, pod);
    spot_reference found = {text_at(owner, "apiVersion"), text_at(owner, "kind"),
                            text_at(pod, "metadata.namespace"), text_at(owner, "name"), ""};
    /* A Deployment has two ReplicaSets during its own rollout, each named DEPLOYMENT-HASH. */
    const char *hash = spot_label_of(pod, "pod-template-hash"), *dash = strrchr(found.name, '-');
    if (tf_text_equal(found.kind, "ReplicaSet") && dash && tf_text_equal(dash + 1, hash)) {
        found.kind = "Deployment";
        found.name = tf_copy_bytes(arena, found.name, (size_t)(dash - found.name));
    }
    return found;
}

/* A DaemonSet would only make its pod again, and a mirror pod belongs to the node itself. */
bool spot_needs_no_eviction(const tf_value *pod, spot_reference owner) {
    const char *phase = tf_text(tf_dig(pod, "status.phase"));
    return tf_text_equal(phase, "Succeeded") || tf_text_equal(phase, "Failed") ||
           tf_text_equal(owner.kind, "DaemonSet") ||
           spot_annotation_of(pod, "kubernetes.io/config.mirror");
}

spot_result spot_read_workload(const spot_api *api, const spot_cluster *cluster,
                               spot_reference workload) {
    char *plural = tf_format(api->arena, "%ss", workload.kind);
    for (char *at = plural; *at; at++) *at = (char)tolower((unsigned char)*at);
    const char *slash = strchr(workload.api_version, '/');
    bool is_valid = slash ? spot_is_name(slash + 1) &&
                                spot_is_name(tf_copy_bytes(api->arena, workload.api_version,
                                                           (size_t)(slash - workload.api_version)))
                          : tf_text_equal(workload.api_version, "v1");
    if (!is_valid || !spot_is_name(plural) || !spot_is_name(workload.namespace))
        return spot_failure(api->arena, SPOT_FAILED, "its owner's name is not valid");
    spot_collection collection = {.plural = plural,
                                  .namespace = workload.namespace,
                                  .cluster = cluster,
                                  .api_version = slash ? workload.api_version : NULL};
    return spot_get(api, collection, workload.name);
}

spot_result spot_remove_pod(const spot_api *api, const spot_cluster *cluster, spot_reference pod,
                            spot_removal how) {
    tf_arena *arena = api->arena;
    if (!spot_is_name(pod.name) || !spot_is_name(pod.namespace))
        return spot_failure(arena, SPOT_FAILED, "its name is not valid");
    /* A StatefulSet's next pod has the same name, and may already run on another node. */
    const tf_value *options =
        tf_with_path(arena, &tf_null, "preconditions.uid", tf_string(arena, pod.uid));
    spot_request request = {
        .method = "DELETE",
        .cluster = cluster,
        .path = tf_format(arena, "/api/v1/namespaces/%s/pods/%s", pod.namespace, pod.name),
        .body = how == SPOT_DELETE_AT_ONCE ? tf_with(arena, options, "gracePeriodSeconds", &tf_zero)
                                           : options};
    if (how == SPOT_EVICT) {
        request.method = "POST";
        request.path = tf_format(arena, "%s/eviction", request.path);
        request.body =
            TF_MAP_OF(arena, {"apiVersion", tf_string(arena, "policy/v1")},
                      {"kind", tf_string(arena, "Eviction")},
                      {"metadata", TF_MAP_OF(arena, {"name", tf_string(arena, pod.name)},
                                             {"namespace", tf_string(arena, pod.namespace)})},
                      {"deleteOptions", options});
    }
    spot_result result = spot_send_once(api, &request);
    bool is_gone = tf_text_equal(text_at(result.body, "reason"), "NotFound") ||
                   (result.status == SPOT_CONFLICT && strstr(result.message, "UID"));
    return result.status == SPOT_OK || is_gone ? spot_success(&tf_null) : result;
}

const char *spot_budget_refusal(spot_result result) {
    const tf_value *causes = tf_dig(result.body, "details.causes");
    for (size_t i = 0; result.code == 429 && i < causes->count; i++)
        if (tf_text_equal(text_at(causes->items[i].value, "reason"), "DisruptionBudget"))
            return text_at(causes->items[i].value, "message");
    return result.code == 429 && strstr(result.message, "disruption budget") ? result.message
                                                                             : NULL;
}
