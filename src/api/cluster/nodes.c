#include "api/cluster/nodes.h"

#include <string.h>

#include "api/cache/search_cache.h"
#include "api/http/url.h"
#include "api/spot/catalogue.h"
#include "api/spot/pools.h"
#include "tfplugin6/text.h"

/* A pool can have the name of an earlier one, whose nodes may still be listed. */
static bool is_older(const tf_value *node, const tf_value *pool) {
    const char *joined = tf_text(tf_dig(node, "metadata.creationTimestamp"));
    const char *made = tf_text(tf_dig(pool, "metadata.creationTimestamp"));
    return joined && made && strcmp(joined, made) < 0;
}

bool spot_is_unlabelled(const tf_value *node, const char *server_class, bool on_demand) {
    return !spot_label_of(node, SPOT_POOL_LABEL) &&
           tf_text_equal(spot_label_of(node, SPOT_CLASS_LABEL), server_class) &&
           tf_text_equal(spot_label_of(node, SPOT_TYPE_LABEL), on_demand ? "ondemand" : "spot");
}

static bool has_same_class(const tf_value *other, const void *pool) {
    return tf_equal(tf_dig(other, "spec.cloudSpace"), tf_dig(pool, "spec.cloudSpace")) &&
           tf_equal(tf_dig(other, "spec.serverClass"), tf_dig(pool, "spec.serverClass")) &&
           !tf_text_equal(spot_name_of(other), spot_name_of(pool));
}

const tf_value *spot_with_unlabelled_nodes(const spot_api *api, spot_collection on_demand_pools,
                                           const tf_value *pool) {
    spot_result others =
        spot_search(api, on_demand_pools, SPOT_AFTER_OWN_WRITES, has_same_class, pool);
    return tf_with(api->arena, pool, SPOT_OWNS_UNLABELLED,
                   tf_bool(others.status == SPOT_OK && !others.body->count));
}

bool spot_is_node_of(tf_arena *arena, const tf_value *node, const tf_value *pool) {
    const char *label = spot_label_of(node, SPOT_POOL_LABEL);
    if (is_older(node, pool)) return false;
    if (label && !tf_dig(pool, "status.allocations")->count)
        return tf_text_equal(label, spot_name_of(pool));
    return label ? tf_holds_text(spot_node_pool_names(arena, pool), label)
                 : tf_get(pool, SPOT_OWNS_UNLABELLED)->truth &&
                       spot_is_unlabelled(node, tf_text(tf_dig(pool, "spec.serverClass")), true);
}

const char *spot_pool_selector(tf_arena *arena, const tf_value *pool) {
    return tf_format(arena, SPOT_POOL_LABEL " in (%s)",
                     tf_join_texts(arena, spot_node_pool_names(arena, pool)));
}

typedef struct {
    const tf_value *pool;
    tf_builder nodes;
} listing;

/* The label is checked again, since a drain must never reach another pool's nodes. */
static void keep_node(const tf_value *node, void *context) {
    listing *work = context;
    tf_arena *scratch = tf_arena_new();
    /* Nothing reads the list of images, and it is most of a node. */
    if (tf_is_null(work->pool) || spot_is_node_of(scratch, node, work->pool))
        tf_push(&work->nodes, tf_clone(work->nodes.arena,
                                       tf_with_path(scratch, node, "status.images", &tf_null)));
    tf_arena_free(scratch);
}

spot_result spot_list_nodes(const spot_api *api, const spot_cluster *cluster,
                            const tf_value *pool) {
    tf_arena *arena = api->arena;
    spot_collection nodes = {.plural = "nodes", .cluster = cluster};
    if (!tf_is_null(pool) && !tf_get(pool, SPOT_OWNS_UNLABELLED)->truth)
        nodes.selector = tf_format(arena, "labelSelector=%s",
                                   spot_url_escape(arena, spot_pool_selector(arena, pool)));
    listing work = {pool, {.arena = arena}};
    spot_result result = spot_list_each(api, nodes, keep_node, &work);
    return result.status == SPOT_OK ? spot_success(tf_build(&work.nodes, TF_LIST)) : result;
}

/* Kubernetes' own conditions, and what cloud controllers and network and storage plugins set until
 * they have started. Any other taint may be there to stay, so no wait should depend on it. */
static bool is_start_up_taint(const char *key) {
    static const char *const words[] = {"node.kubernetes.io/", "uninitialized", "not-ready",
                                        "NotReady", "startup"};
    for (size_t i = 0; key && i < TF_COUNT(words); i++)
        if (strstr(key, words[i])) return true;
    return false;
}

static bool has_taint(const tf_value *taints, const tf_value *key) {
    for (size_t i = 0; i < taints->count; i++)
        if (tf_equal(tf_get(taints->items[i].value, "key"), key)) return true;
    return false;
}

static bool lacks_its_gpus(const spot_api *api, const tf_value *node) {
    const tf_value *resources = tf_dig(node, "status.allocatable");
    for (size_t i = 0; i < resources->count; i++) {
        const char *name = resources->items[i].key;
        if (name && (strstr(name, "/gpu") || strstr(name, "/mig-")) &&
            !tf_text_equal(resources->items[i].value->text, "0"))
            return false;
    }
    const char *class = spot_label_of(node, SPOT_CLASS_LABEL);
    if (!class) return false;
    spot_api brief = spot_limited(api, 3 * TF_SECOND);
    brief.is_advisory = true;
    spot_result classes = spot_server_classes(&brief);
    return classes.status == SPOT_OK ? spot_class_has_gpus(spot_find_named(classes.body, class))
                                     : tf_text_starts_with(class, "gpu.");
}

const char *spot_node_problem(const spot_api *api, const tf_value *node, const tf_value *pool) {
    if (spot_is_being_deleted(node)) return "being deleted";
    if (!spot_is_ready(node)) {
        const char *why = tf_text(tf_get(spot_condition_of(node, "Ready"), "message"));
        return why ? tf_format(api->arena, "not Ready: %.200s", why) : "not Ready";
    }
    if (tf_dig(node, "spec.unschedulable")->truth) return "cordoned";
    const tf_value *taints = tf_dig(node, "spec.taints");
    for (size_t i = 0; i < taints->count; i++) {
        const tf_value *taint = taints->items[i].value, *key = tf_get(taint, "key");
        if (is_start_up_taint(tf_text(key)) &&
            !tf_text_equal(tf_text(tf_get(taint, "effect")), "PreferNoSchedule") &&
            !has_taint(tf_dig(pool, "spec.customTaints"), key))
            return tf_format(api->arena, "tainted %s", key->text);
    }
    return lacks_its_gpus(api, node) ? "its GPUs are not registered" : NULL;
}
