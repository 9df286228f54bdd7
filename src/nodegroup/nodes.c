#include "nodegroup/nodes.h"

#include <inttypes.h>

#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "engine/wait.h"
#include "features/pool/shortfall.h"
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
    spot_node_wait *wait;
    const tf_value *owns_unlabelled;
    bool on_demand;
} polling;

/* Returns NULL, which ends the wait. */
static const char *give_up(spot_op *op, const polling *work, const tf_value *pool,
                           const char *why) {
    work->wait->gave_up =
        tf_format(op->call->arena, "%s (status \"%s\")", why, spot_status_of(pool));
    return NULL;
}

static const char *unless_out_of_patience(spot_op *op, const polling *work, const tf_value *pool,
                                          const char *how_far) {
    if (!work->wait->give_up_at || tf_now() < work->wait->give_up_at) return how_far;
    return give_up(op, work, pool,
                   tf_format(op->arena, "after rollout.fallback_after %s", how_far));
}

static const char *servers_progress(spot_op *op, const polling *work, const tf_value *pool) {
    if (!spot_check_server_cap(op, pool)) return NULL;
    const char *outbid =
        work->wait->give_up_at ? spot_how_outbid(op, pool, work->wait->is_rebid) : NULL;
    if (outbid) return give_up(op, work, pool, outbid);
    return unless_out_of_patience(
        op, work, pool,
        tf_format(op->arena, "had %s %" PRId64 " of %" PRId64, work->on_demand ? "reserved" : "won",
                  spot_servers_held(pool), spot_servers_wanted(pool)));
}

static const char *progress(spot_op *op, const tf_value *pool, const void *context) {
    const polling *work = context;
    if (spot_servers_held(pool) < spot_servers_wanted(pool))
        return servers_progress(op, work, pool);
    pool = tf_with(op->arena, pool, SPOT_OWNS_UNLABELLED, work->owns_unlabelled);
    spot_result nodes = spot_check_nodes(&op->api, spot_target_of(op), pool, work->wait->since);
    if (nodes.status == SPOT_NO_CA) {
        work->wait->is_hopeless = !spot_fail_to(op, "watch the nodes of", nodes, NULL);
        return NULL;
    }
    /* A cluster that does not answer is no reason to try other servers. */
    if (nodes.status == SPOT_OK || tf_is_null(nodes.body)) return nodes.message;
    const tf_value *node =
        work->owns_unlabelled->truth
            ? &tf_null
            : find_unlabelled(op, spot_get_cloudspace_of(&op->api, spot_target_of(op), pool).body,
                              tf_text(tf_dig(pool, "spec.serverClass")), work->on_demand)
                  .body;
    if (tf_is_null(node)) return unless_out_of_patience(op, work, pool, nodes.message);
    refuse_unlabelled(op, node, work->on_demand);
    return NULL;
}

static const char *advice_for(const spot_op *pool, bool on_demand) {
    if (spot_servers_held(pool->live) >= spot_servers_wanted(pool->live))
        return "Apply again to wait on. With cni = \"byocni\", nodes become Ready only after a "
               "network plugin is installed.";
    return on_demand ? "Choose another class, or allow more time under timeouts."
                     : "Raise bid_price, choose another class, or allow more time under timeouts.";
}

bool spot_await_group_nodes(spot_node_wait *wait, spot_group *group, spot_op *pool) {
    spot_claim_unlabelled_nodes(group, pool);
    polling work = {wait, tf_get(pool->live, SPOT_OWNS_UNLABELLED), spot_is_on_demand(group, pool)};
    wait->gave_up = NULL;
    spot_wait ended = spot_wait_until(pool, pool->live, pool->deadline, progress, &work);
    pool->live = ended.object;
    if (pool->call->failed || ended.end == SPOT_WAIT_DONE)
        return !pool->call->failed && !wait->gave_up;
    if (ended.end == SPOT_WAIT_INTERRUPTED)
        return spot_fail_to(pool, "wait for", spot_interrupted(), NULL);
    if (ended.lost_sight || spot_is_gone(ended.last_poll))
        return spot_fail_to(pool, "wait for", ended.last_poll, NULL);
    return tf_error(pool->call, NULL, "The nodes are not ready",
                    "When timeouts.%s ran out, the %s %s. %s %s", group->step, spot_subject(pool),
                    ended.how_far, spot_quote_status(pool, pool->live),
                    advice_for(pool, work.on_demand));
}
