#include "commands/progress.h"

#include "api/cluster/pods.h"
#include "api/spot/pools.h"
#include "features/pool/node_health.h"
#include "nodegroup/group.h"
#include "rollout/cordon.h"
#include "tfplugin6/text.h"

/* The latest-made of a group's pools in each role, or NULL. */
typedef struct {
    const tf_value *by_role[SPOT_BEING_DELETED + 1];
    const tf_value *first;
    int count;
} family;

static const char *made_at(const tf_value *object) {
    return tf_text(tf_dig(object, "metadata.creationTimestamp"));
}

static family family_of(const tf_value *pools, const char *group) {
    family found = {0};
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (!tf_text_equal(spot_group_of(pool), group)) continue;
        if (!found.count++) found.first = pool;
        const tf_value **latest = &found.by_role[spot_role_of(pool)];
        if (!*latest || spot_is_during((spot_drain_span){made_at(*latest), NULL}, made_at(pool)))
            *latest = pool;
    }
    return found;
}

typedef struct {
    const tf_value *old_nodes; /* By name. */
    spot_drain_span drain;
    int64_t moved, total;
} pod_count;

/* A pod that was made since the drain began is taken for a replacement. */
static void count_pod(const tf_value *pod, void *context) {
    pod_count *count = context;
    tf_arena *scratch = tf_arena_new();
    const char *node = tf_text(tf_dig(pod, "spec.nodeName"));
    bool is_on_old_node = node && !tf_is_null(tf_get(count->old_nodes, node));
    if (!spot_needs_no_eviction(pod, spot_workload_of(scratch, pod)) &&
        !spot_is_being_deleted(pod) &&
        (is_on_old_node || spot_is_during(count->drain, made_at(pod)))) {
        count->total++;
        count->moved += !is_on_old_node && spot_is_ready(pod);
    }
    tf_arena_free(scratch);
}

/* False if the cluster does not answer. */
static bool count_pods(pod_count *count, const spot_op *op, const tf_value *old) {
    spot_result nodes = spot_nodes_advisory(op, op->name);
    old = tf_with(op->arena, old, SPOT_OWNS_UNLABELLED, tf_bool(!spot_is_auctioned(old)));
    tf_builder own = {.arena = op->arena};
    for (size_t i = 0; i < nodes.body->count; i++)
        if (spot_is_node_of(op->arena, nodes.body->items[i].value, old))
            tf_put(&own, spot_name_of(nodes.body->items[i].value), nodes.body->items[i].value);
    count->old_nodes = tf_build(&own, TF_MAP);
    if (nodes.status != SPOT_OK || !count->old_nodes) return false;
    count->drain = spot_earlier_drains(op->arena, count->old_nodes);
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_cluster cluster;
    return spot_open_cluster(&cluster, &api, spot_get_advisory(op, "cloudspaces", op->name))
                   .status == SPOT_OK &&
           spot_list_each(&api, (spot_collection){.plural = "pods", .cluster = &cluster}, count_pod,
                          count)
                   .status == SPOT_OK;
}

static const char *step_of(const family *group) {
    const tf_value *starting = group->by_role[SPOT_STARTING];
    if (starting)
        return spot_servers_held(starting) < spot_servers_wanted(starting) ? "waiting for servers"
                                                                           : "waiting for nodes";
    if (group->by_role[SPOT_RETIRING]) return "draining";
    return group->by_role[SPOT_BEING_DELETED] ? "deleting the old pool" : "handing over";
}

static const tf_value *describe(spot_op *op, const char *name, const family *group) {
    tf_arena *arena = op->arena;
    const tf_value *next = group->by_role[SPOT_STARTING], *old = group->by_role[SPOT_RETIRING];
    if (!next) next = group->by_role[SPOT_SERVING];
    spot_node_count nodes;
    bool has_nodes = next && spot_count_nodes_advisory(&nodes, op, next);
    pod_count pods = {0};
    bool has_pods = old && count_pods(&pods, op, old);
    bool has_failed =
        has_pods && pods.drain.from && pods.drain.until && !group->by_role[SPOT_STARTING];
    if (has_failed || (next && !spot_was_changed_within(arena, next, SPOT_GROUP_UPDATE_TIMEOUT)))
        tf_warning(op->call, NULL, "A rollout has stopped",
                   "The node group \"%s\" has not finished a change, and %s. Apply again.", name,
                   has_failed ? "its drain failed" : "has been at it for hours");
    return TF_MAP_OF(
        arena, {"group", tf_string(arena, name)},
        {"step", tf_string(arena, has_failed ? "stopped" : step_of(group))},
        {"nodes_joined", has_nodes ? tf_integer(arena, nodes.usable) : &tf_null},
        {"nodes_wanted", next ? tf_integer(arena, spot_servers_wanted(next)) : &tf_null},
        {"pods_moved", has_pods ? tf_integer(arena, pods.moved) : &tf_null},
        {"pods_total", has_pods ? tf_integer(arena, pods.total) : &tf_null});
}

const tf_value *spot_rollouts_of(spot_op *op, const tf_value *pools) {
    tf_builder rollouts = {.arena = op->arena};
    for (size_t i = 0; i < pools->count; i++) {
        const char *name = spot_group_of(pools->items[i].value);
        if (!name) continue;
        family group = family_of(pools, name);
        if (group.first == pools->items[i].value &&
            (group.count > 1 || !group.by_role[SPOT_SERVING]))
            tf_push(&rollouts, describe(op, name, &group));
    }
    return tf_build(&rollouts, TF_LIST);
}
