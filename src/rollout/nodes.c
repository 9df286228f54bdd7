#include "rollout/nodes.h"

#include <inttypes.h>
#include <string.h>

#include "api/kube/wait.h"
#include "api/spot/pools.h"
#include "api/wording.h"

spot_result spot_get_cloudspace_of(const spot_api *api, spot_target target, const tf_value *pool) {
    target.collection.plural = "cloudspaces";
    return spot_get(api, target.collection, tf_text(tf_dig(pool, "spec.cloudSpace")));
}

spot_result spot_read_pool_nodes(spot_cluster *cluster, const spot_api *api, spot_target target,
                                 const tf_value *pool) {
    /* Callers poll, and report the cause of a failure that lasts. */
    spot_api brief = spot_limited(api, 15 * TF_SECOND);
    spot_result result = spot_get_cloudspace_of(&brief, target, pool);
    if (result.status == SPOT_OK) result = spot_open_cluster(cluster, &brief, result.body);
    return result.status == SPOT_OK ? spot_list_nodes(&brief, cluster, pool) : result;
}

spot_node_count spot_count_nodes(const spot_api *api, const tf_value *nodes, const tf_value *pool,
                                 const char *since) {
    spot_node_count count = {0};
    spot_phrases problems = {.arena = api->arena};
    for (size_t i = 0; i < nodes->count; i++) {
        const tf_value *node = nodes->items[i].value;
        if (!spot_is_node_of(api->arena, node, pool)) continue;
        const char *joined = tf_text(tf_dig(node, "metadata.creationTimestamp"));
        const char *problem = since && joined && strcmp(joined, since) < 0
                                  ? NULL
                                  : spot_node_problem(api, node, pool);
        if (problem) spot_add_phrase(&problems, "%s (%s)", spot_name_of(node), problem);
        count.joined++;
        count.usable += !problem;
        count.cordoned +=
            problem && spot_is_ready(node) && tf_dig(node, "spec.unschedulable")->truth;
    }
    count.problems = tf_format(api->arena, "%s%s", problems.count ? ". Not usable: " : "",
                               spot_join_phrases(&problems));
    return count;
}

spot_result spot_check_nodes(const spot_api *api, spot_target target, const tf_value *pool,
                             const char *since) {
    int64_t wanted = spot_servers_wanted(pool);
    spot_cluster cluster;
    spot_result nodes =
        wanted ? spot_read_pool_nodes(&cluster, api, target, pool) : spot_success(&tf_null);
    if (nodes.status == SPOT_NO_CA) return nodes;
    if (nodes.status != SPOT_OK)
        return spot_failure(api->arena, SPOT_TRANSIENT,
                            "had its servers, but its nodes could not be read (%s)", nodes.message);
    spot_node_count count = spot_count_nodes(api, nodes.body, pool, since);
    if (count.usable >= wanted) return nodes;
    spot_result short_of_nodes = spot_failure(
        api->arena, SPOT_TRANSIENT, "had %" PRId64 " of %s Ready, and %" PRId64 " had joined%s",
        count.usable, spot_counted(api->arena, wanted, "node"), count.joined, count.problems);
    short_of_nodes.body = nodes.body;
    return short_of_nodes;
}

static const char *progress(const spot_api *api, const tf_value *pool, void *target) {
    return spot_check_nodes(api, *(spot_target *)target, pool, NULL).message;
}

spot_result spot_await_nodes(const spot_api *api, spot_target target) {
    spot_watch watch = {target, tf_format(api->arena, "pool \"%s\"", target.name), api->deadline,
                        progress, .context = &target};
    spot_wait wait = spot_watch_until(api, &tf_null, &watch);
    if (wait.end == SPOT_WAIT_DONE || spot_is_gone(wait.last_poll)) return wait.last_poll;
    return spot_failure(api->arena, SPOT_TRANSIENT, "%s",
                        wait.how_far ? wait.how_far : "could not be read");
}
