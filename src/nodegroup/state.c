#include "nodegroup/state.h"

#include "api/spot/pools.h"
#include "engine/money.h"
#include "engine/state.h"
#include "features/pool/autoscaling.h"
#include "nodegroup/fallback.h"
#include "nodegroup/pool_spec.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

static const char count_name[] = "desired_server_count";

const tf_value *spot_pool_entry(tf_arena *arena, const tf_value *pool, bool on_demand) {
    return TF_MAP_OF(arena, {"name", tf_string(arena, spot_name_of(pool))},
                     {"uid", tf_string(arena, spot_uid_of(pool))},
                     {"server_class", tf_string(arena, tf_text(tf_dig(pool, "spec.serverClass")))},
                     {"on_demand", tf_bool(on_demand)},
                     {"role", tf_string(arena, spot_role_name(spot_role_of(pool)))},
                     {"won_count", tf_integer(arena, spot_servers_held(pool))});
}

/* Null for no bound, and `otherwise` if the arguments leave the count alone. */
static const tf_value *most_servers(const tf_value *state, const tf_value *otherwise) {
    const tf_value *count = tf_get(state, count_name),
                   *most = tf_dig(state, "autoscaling.max_nodes");
    if (tf_is_null(tf_get(state, "autoscaling"))) return tf_is_null(count) ? otherwise : count;
    return tf_equal(most, &tf_zero) ? &tf_null : most;
}

/* The cost of `count` servers of the dearest choice. With no `op`, on-demand prices are unknown. */
static const tf_value *cost_of(tf_arena *arena, const spot_op *op, const tf_value *state,
                               const tf_value *count) {
    if (!tf_is_present(count) || tf_equal(count, &tf_zero)) return count;
    if (tf_is_unknown(tf_get(state, "fallbacks"))) return &tf_unknown;
    const char *dearest = NULL;
    for (int i = 0; i < spot_choice_count(state); i++) {
        const tf_value *choice = spot_with_choice(arena, state, i);
        const char *price = op && tf_get(choice, "on_demand")->truth
                                ? spot_cost_of_choice(op, choice, 1)
                                : tf_get(choice, "bid_price")->text;
        if (!price) return &tf_unknown;
        dearest = spot_higher_price(dearest, spot_without_noise(arena, price, SPOT_BID_STEP));
    }
    return tf_number(arena, tf_decimal_multiply(arena, dearest, count->text));
}

const tf_value *spot_planned_cost(tf_arena *arena, const tf_value *planned) {
    return cost_of(arena, NULL, planned, most_servers(planned, &tf_unknown));
}

static const tf_value *live_cost(const spot_group *group, const tf_value *state) {
    tf_arena *arena = group->op.arena;
    int64_t count = group->count ? spot_servers_wanted(group->pools[0].live) : 0;
    const tf_value *cost = cost_of(arena, &group->op, state,
                                   most_servers(state, tf_integer(arena, count))),
                   *stored = tf_get(state, "max_hourly_cost");
    return tf_is_unknown(cost) || tf_equal(cost, stored) ? tf_unknowns_as_null(arena, stored)
                                                         : cost;
}

const tf_value *spot_group_state(const spot_group *group, const tf_value *arguments) {
    tf_arena *arena = group->op.arena;
    tf_builder pools = {.arena = arena};
    for (int i = 0; i < group->count; i++)
        tf_push(&pools, spot_pool_entry(arena, group->pools[i].live,
                                        spot_is_on_demand(group, &group->pools[i])));
    const tf_value *state = tf_with(arena, arguments, "pools", tf_build(&pools, TF_LIST));
    state = tf_with(arena, state, "id", tf_string(arena, group->op.name));
    state = tf_with(arena, state, "namespace", tf_string(arena, group->op.namespace));
    if (group->key) state = tf_with(arena, state, "key", tf_string(arena, group->key));
    return tf_with(arena, state, "max_hourly_cost", live_cost(group, state));
}

/* An on-demand pool cannot autoscale, so its group's bounds hold while its count is within them. */
static const tf_value *bounds_of(const tf_value *stored, const spot_op *pool) {
    int64_t count = spot_servers_wanted(pool->live);
    return spot_within_bounds(count, stored) == count ? tf_get(stored, "autoscaling") : &tf_null;
}

static const tf_value *with_arguments_of(const spot_group *group, spot_op *pool,
                                         const tf_value *stored) {
    static const char *const shared[] = {"server_class", "bid_price",   "autoscaling",
                                         "labels",       "annotations", "taints"};
    tf_arena *arena = pool->arena;
    const tf_value *live = spot_state_of(pool, pool->live, spot_as_pool(pool, stored)),
                   *state = stored;
    if (!live) return NULL;
    for (size_t i = 0; i < TF_COUNT(shared); i++)
        state = tf_with(arena, state, shared[i], tf_get(live, shared[i]));
    bool on_demand = spot_is_on_demand(group, pool);
    if (on_demand) state = tf_with(arena, state, "autoscaling", bounds_of(stored, pool));
    if (on_demand != tf_get(stored, "on_demand")->truth)
        state = tf_with(arena, state, "on_demand", on_demand ? &tf_true : &tf_null);
    /* A count that the configuration leaves out stays out. An import has no class yet. */
    if (!tf_is_null(tf_get(stored, count_name)) || tf_is_null(tf_get(stored, "server_class")))
        state = tf_with(arena, state, count_name, tf_get(live, count_name));
    const tf_value *trigger = tf_dig(pool->live, SPOT_TRIGGER_PATH);
    if (spot_group_of(pool->live) &&
        (!tf_is_empty(trigger) || !tf_is_empty(tf_get(stored, "rotation_trigger"))))
        state = tf_with(arena, state, "rotation_trigger", tf_string(arena, tf_text(trigger)));
    return state;
}

/* What a fallback's pool shows of class and bid belongs to that fallback, not the first choice. */
static const tf_value *with_choices_of(const spot_group *group, spot_op *pool,
                                       const tf_value *stored) {
    tf_arena *arena = pool->arena;
    const char *fallback_for = tf_text(tf_dig(pool->live, SPOT_FALLBACK_PATH));
    int choice = fallback_for ? spot_choice_of(group, stored, pool) : 0;
    const tf_value *first = stored,
                   *state = with_arguments_of(
                       group, pool, spot_with_choice(arena, stored, choice > 0 ? choice : 0));
    if (!state || !choice) return state;
    if (choice == SPOT_NO_CHOICE) {
        /* As after an import. The pool does not say what the first choice bids. */
        tf_builder own = {.arena = arena};
        tf_push(&own, TF_MAP_OF(arena, {"server_class", tf_get(state, "server_class")},
                                {"bid_price", tf_get(state, "bid_price")},
                                {"on_demand", tf_get(state, "on_demand")}));
        state = tf_with(arena, state, "fallbacks", tf_build(&own, TF_LIST));
        first = spot_choice_named(arena, fallback_for);
    } else {
        state = spot_with_fallback_bid(arena, state, choice, tf_get(state, "bid_price"));
    }
    for (const spot_field *each = spot_fallback_fields; each->name; each++)
        state = tf_with(arena, state, each->name, tf_get(first, each->name));
    return state;
}

const tf_value *spot_live_group_state(spot_group *group, const tf_value *stored) {
    spot_op *shown = NULL;
    /* An import has nothing stored, so in mid-rollout it takes the pool that serves. */
    bool takes_any = group->count == 1 || tf_is_null(tf_get(stored, "server_class"));
    for (int i = 0; takes_any && i < group->count; i++)
        if (!shown || group->seen[i].role == SPOT_SERVING) shown = &group->pools[i];
    if (shown) stored = with_choices_of(group, shown, stored);
    return stored ? spot_group_state(group, stored) : NULL;
}

bool spot_is_settled(const tf_value *state) {
    const tf_value *pools = tf_get(state, "pools");
    if (!spot_wants_of(state).pool) return !pools->count;
    return pools->count == 1 && tf_text_equal(tf_text(tf_get(pools->items[0].value, "role")),
                                              spot_role_name(SPOT_SERVING));
}

int64_t spot_servers_in(const tf_value *state) {
    const tf_value *pools = tf_get(state, "pools");
    int64_t servers = 0;
    for (size_t i = 0; i < pools->count; i++)
        servers += spot_count_at(pools->items[i].value, "won_count");
    return servers;
}

void spot_note_pools(const spot_group *group, const tf_value *state, spot_planned_action action) {
    const tf_value *pools = tf_get(state, "pools");
    for (size_t i = 0; i < pools->count; i++) {
        spot_op pool = spot_pool_op(group, tf_get(pools->items[i].value, "on_demand")->truth, NULL);
        pool.name = tf_text(tf_get(pools->items[i].value, "name"));
        if (action == SPOT_IN_STATE)
            spot_note_stored_state(&pool, state);
        else
            spot_set_action(&pool, pool.name, action);
    }
}

static const char problem_key[] = "problem";

void spot_note_problem(tf_call *call, const char *problem) {
    tf_private_set(call, problem_key, tf_string(call->arena, problem));
}

const char *spot_noted_problem(const tf_call *call) {
    return tf_text(tf_private_get(call, problem_key));
}
