#include "nodegroup/nodes.h"

#include <inttypes.h>

#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "engine/wait.h"
#include "rollout/nodes.h"
#include "tfplugin6/text.h"

void spot_claim_unlabelled_nodes(const spot_group *group, spot_op *pool) {
    if (spot_is_on_demand(group, pool))
        pool->live = spot_with_unlabelled_nodes(&pool->api, spot_collection_of(pool), pool->live);
}

/* The body is a usable node of that class and type which lacks the pool label, or null. */
static spot_result find_unlabelled(const spot_op *op, const tf_value *cloudspace, const char *class,
                                   bool on_demand) {
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_cluster cluster;
    spot_result nodes = spot_open_cluster(&cluster, &api, cloudspace);
    if (nodes.status == SPOT_OK) nodes = spot_list_nodes(&api, &cluster, &tf_null);
    for (size_t i = 0; nodes.status == SPOT_OK && i < nodes.body->count; i++) {
        const tf_value *node = nodes.body->items[i].value;
        if (spot_is_unlabelled(node, class, on_demand) && !spot_node_problem(&api, node, &tf_null))
            return spot_success(node);
    }
    nodes.body = &tf_null;
    return nodes;
}

static bool refuse_unlabelled(spot_op *op, const tf_value *node, bool on_demand) {
    return tf_error(op->call, TF_AT("server_class"), "The group's nodes cannot be told from others",
                    "The node %s lacks the label " SPOT_POOL_LABEL ", so there is no telling which "
                    "pool it is from. %s",
                    spot_name_of(node),
                    on_demand ? "Choose a server_class that no other on-demand pool of the "
                                "cloudspace has, the group's present pool included."
                              : "Use spot_spotnodepool, or on_demand = true.");
}

bool spot_check_cluster_first(spot_group *group) {
    spot_op *op = &group->op;
    spot_result cloudspace = spot_get(&op->api, spot_parents_of(op), group->cloudspace);
    if (cloudspace.status == SPOT_OK && spot_is_being_deleted(cloudspace.body))
        cloudspace = spot_failure(op->arena, SPOT_NOT_FOUND, "the cloudspace is being deleted");
    if (cloudspace.status != SPOT_OK)
        return spot_fail_to(
            op, "make a pool for", cloudspace,
            cloudspace.status != SPOT_NOT_FOUND
                ? NULL
                : tf_format(op->arena,
                            "The cloudspace \"%s\" does not exist. If this configuration makes it, "
                            "set cloudspace_name to %s, so that it is made first.",
                            group->cloudspace, spot_id_reference(op, "spot_cloudspace")));
    bool on_demand = tf_get(group->wanted, "on_demand")->truth;
    spot_result node = find_unlabelled(op, cloudspace.body,
                                       tf_text(tf_get(group->wanted, "server_class")), on_demand);
    if (node.status == SPOT_NO_CA) return spot_fail_to(op, "watch the nodes of", node, NULL);
    /* A cluster that does not answer may need this very pool. */
    return tf_is_null(node.body) || refuse_unlabelled(op, node.body, on_demand);
}

typedef struct {
    const tf_value *owns_unlabelled;
    const char *since;
    bool on_demand, *has_no_ca;
} node_wait;

static const char *progress(spot_op *op, const tf_value *pool, const void *context) {
    const node_wait *work = context;
    int64_t held = spot_servers_held(pool), wanted = spot_servers_wanted(pool);
    if (held < wanted)
        return tf_format(op->arena, "had %s %" PRId64 " of %" PRId64,
                         work->on_demand ? "reserved" : "won", held, wanted);
    pool = tf_with(op->arena, pool, SPOT_OWNS_UNLABELLED, work->owns_unlabelled);
    spot_result nodes = spot_check_nodes(&op->api, spot_target_of(op), pool, work->since);
    if (nodes.status == SPOT_NO_CA) {
        *work->has_no_ca = !spot_fail_to(op, "watch the nodes of", nodes, NULL);
        return NULL;
    }
    if (nodes.status == SPOT_OK || work->owns_unlabelled->truth) return nodes.message;
    spot_result node =
        find_unlabelled(op, spot_get_cloudspace_of(&op->api, spot_target_of(op), pool).body,
                        tf_text(tf_dig(pool, "spec.serverClass")), work->on_demand);
    if (tf_is_null(node.body)) return nodes.message;
    refuse_unlabelled(op, node.body, work->on_demand);
    return NULL;
}

static const char *advice_for(const spot_op *pool, bool on_demand) {
    if (spot_servers_held(pool->live) >= spot_servers_wanted(pool->live))
        return "Apply again to wait on. With cni = \"byocni\", nodes become Ready only after a "
               "network plugin is installed.";
    const char *status =
        tf_text(tf_dig(pool->live, on_demand ? "status.reservedStatus" : "status.bidStatus"));
    return tf_format(
        pool->arena,
        "Spot's status for it is \"%s\". %s another class, or allow more time under timeouts.",
        status ? status : "", on_demand ? "Choose" : "Raise bid_price, choose");
}

bool spot_await_group_nodes(bool *is_hopeless, spot_group *group, spot_op *pool,
                            const char *since) {
    spot_claim_unlabelled_nodes(group, pool);
    bool has_no_ca = false;
    node_wait work = {tf_get(pool->live, SPOT_OWNS_UNLABELLED), since,
                      spot_is_on_demand(group, pool), &has_no_ca};
    spot_wait wait = spot_wait_until(pool, pool->live, pool->deadline, progress, &work);
    pool->live = wait.object;
    *is_hopeless = has_no_ca;
    if (pool->call->failed || wait.end == SPOT_WAIT_DONE) return !pool->call->failed;
    if (wait.end == SPOT_WAIT_INTERRUPTED)
        return spot_fail_to(pool, "wait for", spot_interrupted(), NULL);
    if (wait.lost_sight || spot_is_gone(wait.last_poll))
        return spot_fail_to(pool, "wait for", wait.last_poll, NULL);
    return tf_error(pool->call, NULL, "The nodes are not ready",
                    "When timeouts.%s ran out, the %s %s. %s", group->step, spot_subject(pool),
                    wait.how_far, advice_for(pool, work.on_demand));
}
