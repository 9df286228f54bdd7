/* The assumptions about the organisation's own objects and clusters. */
#include "api/cache/list_cache.h"
#include "api/cluster/nodes.h"
#include "api/spot/pools.h"
#include "api/wording.h"
#include "commands/assumptions.h"
#include "engine/find.h"
#include "engine/operation.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/group.h"
#include "tfplugin6/text.h"

spot_finding spot_check_objects(spot_op *op) {
    spot_result all = spot_list(&op->api, spot_collection_of(op));
    if (all.status != SPOT_OK) return (spot_finding){SPOT_MISMATCH, all.message};
    for (size_t i = 0; i < all.body->count; i++) {
        const char *name = spot_name_of(all.body->items[i].value), *problem;
        spot_result object =
            spot_with_parent(op, &op->api, spot_success(all.body->items[i].value), 0);
        if (object.status != SPOT_OK) return (spot_finding){SPOT_MISMATCH, object.message};
        const tf_value *state = spot_decode_all(&problem, op->arena, op->kind->data_source_fields,
                                                object.body, &tf_empty_map);
        if (!state) return spot_found(op, SPOT_MISMATCH, "in %s, %s", name, problem);
        if (!spot_uid_of(object.body)) return spot_found(op, SPOT_MISMATCH, "%s has no uid", name);
        for (const spot_field *each = op->kind->fields; each->name; each++)
            if (each->flags & REQUIRED && tf_is_null(tf_get(state, each->name)))
                return spot_found(op, SPOT_MISMATCH, "%s has no %s", name, each->api);
    }
    return all.body->count ? spot_found(op, SPOT_HOLDS, "%zu decoded", all.body->count)
                           : (spot_finding){SPOT_UNTESTED, "the organisation has none"};
}

/* Reading cannot show that an annotation was dropped, but for a pool that kept only some. */
spot_finding spot_check_annotations(spot_op *op) {
    static const char *const plurals[] = {"spotnodepools", "ondemandnodepools"};
    int64_t annotated = 0;
    for (size_t i = 0; i < TF_COUNT(plurals); i++) {
        spot_result all = spot_list(
            &op->api, (spot_collection){.plural = plurals[i], .namespace = op->namespace});
        if (all.status != SPOT_OK)
            return (spot_finding){SPOT_UNTESTED, "it needs the list of pools"};
        for (size_t j = 0; j < all.body->count; j++) {
            const tf_value *pool = all.body->items[j].value;
            bool has_role = tf_text(tf_dig(pool, SPOT_ROLE_PATH));
            if (spot_group_of(pool) ? !has_role : has_role)
                return spot_found(op, SPOT_MISMATCH,
                                  "%s has only some of a node group's annotations",
                                  spot_name_of(pool));
            annotated += has_role || spot_key_of(pool);
        }
    }
    return annotated ? spot_found(op, SPOT_HOLDS, "kept on %s",
                                  spot_counted(op->arena, annotated, "pool"))
                     : (spot_finding){SPOT_UNTESTED, "no pool has a key or a node group"};
}

/* Says what is wrong with a cluster's nodes, or NULL. */
typedef const char *node_check(const spot_op *op, const tf_value *cloudspace,
                               const tf_value *nodes);

typedef struct {
    const char *failure, *mismatch;
    size_t clusters, nodes;
} visit;

static visit visit_clusters(const spot_op *op, node_check *check) {
    spot_result all =
        spot_list(&op->api, (spot_collection){.plural = "cloudspaces", .namespace = op->namespace});
    visit seen = {.failure = all.message};
    for (size_t i = 0; !seen.failure && !seen.mismatch && i < all.body->count; i++) {
        const tf_value *cloudspace = all.body->items[i].value;
        if (!spot_endpoint_of(cloudspace) || spot_is_being_deleted(cloudspace)) continue;
        spot_cluster cluster;
        spot_result result = spot_open_cluster(&cluster, &op->api, cloudspace);
        if (result.status == SPOT_OK) result = spot_list_nodes(&op->api, &cluster, &tf_null);
        if (result.status != SPOT_OK)
            seen.failure = tf_format(op->arena, "%s: %s", spot_name_of(cloudspace), result.message);
        else if (check)
            seen.mismatch = check(op, cloudspace, result.body);
        seen.clusters++;
        seen.nodes += result.body->count;
    }
    return seen;
}

spot_finding spot_check_kubeconfigs(spot_op *op) {
    visit seen = visit_clusters(op, NULL);
    if (seen.failure) return (spot_finding){SPOT_MISMATCH, seen.failure};
    if (!seen.clusters) return (spot_finding){SPOT_UNTESTED, "no cloudspace is up"};
    return spot_found(op, SPOT_HOLDS,
                      "%zu had a CA that verifies the cluster, which took the token",
                      seen.clusters);
}

static const char *wrong_labels(const spot_op *op, const tf_value *cloudspace,
                                const tf_value *nodes) {
    static const char *const labels[] = {SPOT_POOL_LABEL, SPOT_CLASS_LABEL, SPOT_TYPE_LABEL};
    for (size_t i = 0; i < nodes->count; i++) {
        const tf_value *node = nodes->items[i].value;
        for (size_t j = 0; j < TF_COUNT(labels); j++)
            if (!spot_label_of(node, labels[j]))
                return tf_format(op->arena, "%s of %s has no label %s", spot_name_of(node),
                                 spot_name_of(cloudspace), labels[j]);
        bool is_spot = tf_text_equal(spot_label_of(node, SPOT_TYPE_LABEL), "spot");
        spot_collection pools = {.plural = is_spot ? "spotnodepools" : "ondemandnodepools",
                                 .namespace = op->namespace};
        const char *pool = spot_label_of(node, SPOT_POOL_LABEL);
        spot_result found = spot_get_shared(&op->api, pools, pool);
        if (found.status != SPOT_OK)
            return tf_format(op->arena, "%s is labelled with the pool %s, but: %s",
                             spot_name_of(node), pool, found.message);
    }
    return NULL;
}

spot_finding spot_check_node_labels(spot_op *op) {
    visit seen = visit_clusters(op, wrong_labels);
    if (seen.mismatch) return (spot_finding){SPOT_MISMATCH, seen.mismatch};
    if (seen.failure) return (spot_finding){SPOT_UNTESTED, "it needs the kubeconfig"};
    if (!seen.nodes) return (spot_finding){SPOT_UNTESTED, "no cloudspace has a node"};
    return spot_found(op, SPOT_HOLDS, "pool, class and type are named on %s",
                      spot_counted(op->arena, (int64_t)seen.nodes, "node"));
}
