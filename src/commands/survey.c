#include "commands/survey.h"

#include <inttypes.h>

#include "api/auth/session.h"
#include "api/cache/search_cache.h"
#include "api/spot/catalogue.h"
#include "api/spot/pools.h"
#include "commands/progress.h"
#include "engine/money.h"
#include "features/pool/node_health.h"
#include "features/pricing/current_cost.h"
#include "features/replacement/pool_key.h"
#include "kinds/kinds.h"
#include "nodegroup/group.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

/* Spot documents up to 45 minutes from a bid to a node. */
#define TIME_TO_FILL (45 * TF_MINUTE)

static spot_op op_on(const spot_op *op, tf_call *call, const char *plural, const tf_value *object) {
    spot_op on = spot_op_for_object(op, object);
    on.call = call;
    for (const spot_kind *const *kind = spot_kinds; *kind; kind++)
        if (tf_text_equal((*kind)->plural, plural)) on.kind = *kind;
    return on;
}

/* The checks that a refresh makes of an object whose state is `state`. */
static void check_health(spot_op *op, const tf_value *object, const tf_value *state) {
    FOR_EACH_HOOK (feature, op->kind, check_health) feature->check_health(op, object, state);
}

static const tf_value *problems_in(const tf_call *call) {
    tf_builder problems = {.arena = call->arena};
    for (const tf_diagnostic *each = call->diagnostics; each; each = each->next)
        tf_push(&problems,
                TF_MAP_OF(call->arena, {"summary", tf_string(call->arena, each->summary)},
                          {"detail", tf_string(call->arena, each->detail)}));
    return tf_build(&problems, TF_LIST);
}

/* An autoscaler's new nodes, and a rollout's, are missing for a while with nothing wrong. */
static void check_pool(spot_op *op, const tf_value *pool, const spot_node_count *nodes) {
    spot_role role = spot_role_of(pool);
    if (role == SPOT_BEING_DELETED) return;
    bool is_in_rollout = role == SPOT_RETIRING || role == SPOT_STARTING;
    bool is_on_its_way = spot_was_changed_within(op->arena, pool, TIME_TO_FILL);
    bool expects_nodes = !is_in_rollout || (role == SPOT_STARTING && !is_on_its_way);
    check_health(op, pool, TF_MAP_OF(op->arena, {"wait_for_nodes", tf_bool(expects_nodes)}));
    int64_t needed = spot_autoscales(pool) && is_on_its_way
                         ? spot_count_at(pool, "spec.autoscaling.minNodes")
                         : spot_servers_wanted(pool);
    if (!op->call->diagnostics && expects_nodes && nodes && nodes->usable < needed)
        tf_warning(op->call, NULL, "The pool is short of usable nodes",
                   "The %s has %" PRId64 " of %" PRId64 "%s.", spot_subject(op), nodes->usable,
                   spot_servers_wanted(pool), nodes->problems);
}

static const tf_value *pool_row(const spot_op *op, const tf_value *pool, bool is_in_cluster) {
    tf_arena *arena = op->arena;
    tf_call call = spot_trial_call(op->call);
    spot_op on = op_on(op, &call, tf_get(pool, "plural")->text, pool);
    spot_node_count nodes;
    bool is_counted = is_in_cluster && spot_count_nodes_advisory(&nodes, &on, pool);
    check_pool(&on, pool, is_counted ? &nodes : NULL);
    const char *class = tf_text(tf_dig(pool, "spec.serverClass")), *group = spot_group_of(pool);
    const char *bid = spot_is_auctioned(pool) ? spot_price_at(arena, pool, "spec.bidPrice") : NULL;
    const char *market =
        spot_price_at(arena, spot_server_class_advisory(op, class), SPOT_CLASS_MARKET_PRICE);
    return TF_MAP_OF(
        arena, {"name", tf_string(arena, on.name)}, {"type", tf_get(pool, "type_name")},
        {"key", tf_string(arena, spot_key_of(pool))}, {"group", tf_string(arena, group)},
        {"role",
         tf_string(arena, group || spot_is_being_deleted(pool) ? spot_role_name(spot_role_of(pool))
                                                               : NULL)},
        {"server_class", tf_string(arena, class)}, {"on_demand", tf_bool(!spot_is_auctioned(pool))},
        {"bid_price", tf_number(arena, bid)},
        {"market_price", tf_number(arena, bid ? market : NULL)},
        {"spot_status", tf_string(arena, spot_status_of(pool))},
        {"wanted", tf_integer(arena, spot_servers_wanted(pool))},
        {"won", tf_integer(arena, spot_servers_held(pool))},
        {"usable", is_counted ? tf_integer(arena, nodes.usable) : &tf_null},
        {"hourly_cost", spot_hourly_cost_of(op, pool)}, {"problems", problems_in(&call)});
}

static const tf_value *total_cost(tf_arena *arena, const tf_value *rows) {
    const char *sum = "0";
    for (size_t i = 0; sum && i < rows->count; i++) {
        const char *cost = tf_get(rows->items[i].value, "hourly_cost")->text;
        sum = cost ? tf_decimal_add(arena, sum, cost) : NULL;
    }
    return tf_number(arena, sum);
}

static spot_result survey_cloudspace(const spot_op *op, const char *plural,
                                     const tf_value *object) {
    tf_arena *arena = op->arena;
    tf_call call = spot_trial_call(op->call);
    spot_op on = op_on(op, &call, plural, object);
    spot_result found = spot_all_pools_of(
        &op->api, (spot_collection){.plural = plural, .namespace = op->namespace}, on.name);
    if (found.status != SPOT_OK) return found;
    const tf_value *pools = found.body;
    bool is_cluster = tf_text_equal(plural, "cloudspaces");
    tf_builder rows = {.arena = arena};
    for (size_t i = 0; i < pools->count; i++)
        tf_push(&rows, pool_row(op, pools->items[i].value, is_cluster));
    if (!spot_is_being_deleted(object)) check_health(&on, object, &tf_null);
    bool has_nodes = pools->count && is_cluster;
    const tf_value *rollouts = spot_rollouts_of(&on, pools), *listed = tf_build(&rows, TF_LIST);
    return spot_success(TF_MAP_OF(
        arena, {"name", tf_string(arena, on.name)}, {"type", tf_string(arena, on.kind->type_name)},
        {"phase", tf_string(arena, tf_text(tf_dig(object, "status.phase")))},
        {"health", tf_string(arena, tf_text(tf_dig(object, "status.health")))}, {"pools", listed},
        {"hourly_cost", total_cost(arena, listed)}, {"rollouts", rollouts},
        {"problems", problems_in(&call)},
        {"cluster_error",
         tf_string(arena, has_nodes ? spot_nodes_advisory(&on, on.name).message : NULL)}));
}

static const char *verdict_on(const tf_value *cloudspaces) {
    const char *verdict = "ok";
    for (size_t i = 0; i < cloudspaces->count; i++) {
        const tf_value *each = cloudspaces->items[i].value, *pools = tf_get(each, "pools");
        if (tf_get(each, "problems")->count) return "wrong";
        for (size_t j = 0; j < pools->count; j++)
            if (tf_get(pools->items[j].value, "problems")->count) return "wrong";
        if (tf_text(tf_get(each, "cluster_error"))) verdict = "unknown";
    }
    return verdict;
}

static bool is_wanted(const tf_value *cloudspace, const void *only) {
    return !only || tf_text_equal(spot_name_of(cloudspace), only);
}

spot_result spot_survey(spot_op *op, const char *only) {
    static const char *const plurals[] = {"cloudspaces", "vmcloudspaces"};
    spot_session session;
    spot_result result = spot_sign_in(&session, &op->api);
    if (result.status != SPOT_OK) return result;
    op->namespace = session.claims.namespace;
    tf_builder surveyed = {.arena = op->arena};
    for (size_t i = 0; i < TF_COUNT(plurals); i++) {
        spot_collection collection = {.plural = plurals[i], .namespace = op->namespace};
        spot_result found = spot_search(&op->api, collection, SPOT_ANY_RECENT, is_wanted, only);
        /* Not every account may use virtual machines. */
        if (i && (found.code == 403 || found.code == 404)) continue;
        if (found.status != SPOT_OK) return found;
        for (size_t j = 0; j < found.body->count; j++) {
            result = survey_cloudspace(op, plurals[i], found.body->items[j].value);
            if (result.status != SPOT_OK) return result;
            tf_push(&surveyed, result.body);
        }
    }
    if (only && !surveyed.count)
        return spot_failure(op->arena, SPOT_NOT_FOUND, "there is no cloudspace \"%s\" in %s", only,
                            op->namespace);
    const tf_value *cloudspaces = tf_build(&surveyed, TF_LIST);
    return spot_success(TF_MAP_OF(op->arena, {"cloudspaces", cloudspaces},
                                  {"status", tf_string(op->arena, verdict_on(cloudspaces))}));
}
