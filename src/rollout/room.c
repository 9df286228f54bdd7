#include "rollout/room.h"

#include "api/cluster/scheduling.h"
#include "api/spot/pools.h"
#include "api/wording.h"
#include "tfplugin6/text.h"

/* A node that is cordoned, or has stopped reporting, is not on its way. */
static bool is_getting_nodes(const spot_api *api, const tf_value *pool, const tf_value *nodes) {
    if (spot_has_lost_bid(pool) || spot_is_at_server_cap(pool)) return false;
    int64_t arrived = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        const tf_value *node = nodes->items[i].value;
        if (!spot_is_node_of(api->arena, node, pool)) continue;
        arrived +=
            !spot_node_problem(api, node, pool) || tf_dig(node, "spec.unschedulable")->truth ||
            tf_text_equal(tf_text(tf_get(spot_condition_of(node, "Ready"), "status")), "Unknown");
    }
    return arrived < spot_servers_wanted(pool) ||
           (!arrived && spot_count_at(pool, "spec.vcpu.total"));
}

static bool may_grow(const tf_value *pool) {
    int64_t most = spot_count_at(pool, "spec.autoscaling.maxNodes");
    return spot_autoscales(pool) && (!most || spot_servers_wanted(pool) < most);
}

spot_result spot_find_room(spot_room *room, const spot_api *api, spot_target target,
                           const tf_value *pool, const tf_value *nodes, spot_pool_filter *is_going,
                           const void *context) {
    *room = (spot_room){0};
    for (const spot_pool_type *type = spot_pool_types; type->plural; type++) {
        if (!tf_text_equal(type->parent_plural, "cloudspaces")) continue;
        target.collection.plural = type->plural;
        spot_result pools = spot_list(api, target.collection);
        if (pools.status != SPOT_OK) return pools;
        for (size_t i = 0; i < pools.body->count; i++) {
            const tf_value *other = pools.body->items[i].value;
            if (!tf_equal(tf_dig(other, type->parent_path), tf_dig(pool, type->parent_path)) ||
                tf_text_equal(spot_name_of(other), target.name) || spot_is_being_deleted(other) ||
                spot_is_autopilot_child(other) ||
                is_going(context, type->plural, spot_name_of(other)))
                continue;
            room->count++;
            room->may_grow |= may_grow(other);
            if (!tf_is_null(nodes) && is_getting_nodes(api, other, nodes))
                room->growing = spot_name_of(other);
        }
    }
    return spot_success(&tf_null);
}

typedef struct {
    const spot_census *census;
    spot_phrases hopeless;
} budget_check;

static void check_budget(const tf_value *budget, void *context) {
    budget_check *work = context;
    const char *namespace = tf_text(tf_dig(budget, "metadata.namespace"));
    int64_t lost = 0;
    for (size_t i = 0; i < work->census->pod_count; i++) {
        const spot_pod *pod = &work->census->pods[i];
        lost += pod->misfit && tf_text_equal(pod->id.namespace, namespace) &&
                spot_selects(tf_dig(budget, "spec.selector"), pod->labels);
    }
    if (lost && lost > spot_count_at(budget, "status.disruptionsAllowed"))
        spot_add_phrase(&work->hopeless, "%s/%s", namespace, spot_name_of(budget));
}

const char *spot_hopeless_budgets(const spot_api *api, const spot_cluster *cluster,
                                  const spot_census *census) {
    budget_check work = {census, {.arena = api->arena}};
    spot_collection budgets = {
        .plural = "poddisruptionbudgets", .cluster = cluster, .api_version = "policy/v1"};
    spot_list_each(api, budgets, check_budget, &work);
    return spot_join_phrases(&work.hopeless);
}
