#include "api/cluster/cluster.h"

#include <string.h>

#include "api/cluster/cluster_access.h"
#include "api/http/url.h"
#include "api/spot/pools.h"
#include "tfplugin6/text.h"

spot_result spot_open_cluster(spot_cluster *cluster, const spot_api *api,
                              const tf_value *cloudspace) {
    if (!spot_endpoint_of(cloudspace))
        return spot_failure(api->arena, SPOT_TRANSIENT, "the control plane is not up yet");
    spot_cluster_access access;
    spot_result result = spot_find_cluster_access(&access, api, cloudspace);
    if (result.status != SPOT_OK) return result;
    if (!access.ca_pem)
        return spot_failure(api->arena, SPOT_NO_CA,
                            "Spot supplies no CA for the cluster, and the token is never sent to a "
                            "server that cannot be verified");
    const char *problem;
    *cluster = (spot_cluster){spot_base_url(&problem, api->arena, access.host), access.ca_pem};
    return cluster->url ? result
                        : spot_failure(api->arena, SPOT_FAILED, "the endpoint %s", problem);
}

/* A pool can have the name of an earlier one, whose nodes may still be listed. */
static bool is_older(const tf_value *node, const tf_value *pool) {
    const char *joined = tf_text(tf_dig(node, "metadata.creationTimestamp"));
    const char *made = tf_text(tf_dig(pool, "metadata.creationTimestamp"));
    return joined && made && strcmp(joined, made) < 0;
}

spot_result spot_list_nodes(const spot_api *api, const spot_cluster *cluster,
                            const tf_value *pool) {
    tf_arena *arena = api->arena;
    spot_collection nodes = {.plural = "nodes", .cluster = cluster};
    if (tf_is_null(pool)) return spot_list(api, nodes);

    const tf_value *names = spot_node_pool_names(arena, pool);
    const char *selector =
        tf_format(arena, SPOT_POOL_LABEL " in (%s)", tf_join_texts(arena, names));
    nodes.selector = tf_format(arena, "labelSelector=%s", spot_url_escape(arena, selector));
    spot_result result = spot_list(api, nodes);
    if (result.status != SPOT_OK) return result;
    /* The label is checked again, since a drain must never reach another pool's nodes. */
    tf_builder own = {.arena = arena};
    for (size_t i = 0; i < result.body->count; i++) {
        const tf_value *node = result.body->items[i].value;
        const char *label = spot_node_label(node, SPOT_POOL_LABEL);
        if (label && tf_holds_text(names, label) && !is_older(node, pool)) tf_push(&own, node);
    }
    return spot_success(tf_build(&own, TF_LIST));
}

const char *spot_node_label(const tf_value *node, const char *label) {
    return tf_text(tf_get(tf_dig(node, "metadata.labels"), label));
}

bool spot_node_is_ready(const tf_value *node) {
    const tf_value *conditions = tf_dig(node, "status.conditions");
    for (size_t i = 0; i < conditions->count; i++) {
        const tf_value *condition = conditions->items[i].value;
        if (tf_text_equal(tf_text(tf_get(condition, "type")), "Ready"))
            return tf_text_equal(tf_text(tf_get(condition, "status")), "True");
    }
    return false;
}

bool spot_node_takes_pods(const tf_value *node) {
    return spot_node_is_ready(node) && !tf_dig(node, "spec.unschedulable")->truth &&
           !spot_is_being_deleted(node);
}

spot_result spot_list_pods(const spot_api *api, const spot_cluster *cluster, const char *node) {
    const char *selector = tf_format(api->arena, "fieldSelector=spec.nodeName%%3D%s",
                                     spot_url_escape(api->arena, node));
    spot_result result = spot_list(
        api, (spot_collection){.plural = "pods", .cluster = cluster, .selector = selector});
    if (result.status != SPOT_OK) return result;
    tf_builder own = {.arena = api->arena};
    for (size_t i = 0; i < result.body->count; i++)
        if (tf_text_equal(tf_text(tf_dig(result.body->items[i].value, "spec.nodeName")), node))
            tf_push(&own, result.body->items[i].value);
    return spot_success(tf_build(&own, TF_LIST));
}

spot_result spot_evict_pod(const spot_api *api, const spot_cluster *cluster, const tf_value *pod) {
    tf_arena *arena = api->arena;
    const tf_value *name = tf_dig(pod, "metadata.name"),
                   *namespace = tf_dig(pod, "metadata.namespace");
    if (!spot_is_name(tf_text(name)) || !spot_is_name(tf_text(namespace)))
        return spot_failure(arena, SPOT_FAILED, "its name is not valid");
    /* A StatefulSet's next pod has the same name, and may already run on another node. */
    const tf_value *options =
        tf_with_path(arena, &tf_null, "preconditions.uid", tf_dig(pod, "metadata.uid"));
    spot_request request = {
        .method = "POST",
        .cluster = cluster,
        .path =
            tf_format(arena, "/api/v1/namespaces/%s/pods/%s/eviction", namespace->text, name->text),
        .body = TF_MAP_OF(arena, {"apiVersion", tf_string(arena, "policy/v1")},
                          {"kind", tf_string(arena, "Eviction")},
                          {"metadata", TF_MAP_OF(arena, {"name", name}, {"namespace", namespace})},
                          {"deleteOptions", options})};
    return spot_send_once(api, &request);
}
