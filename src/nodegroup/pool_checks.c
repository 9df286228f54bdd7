#include "nodegroup/pool_checks.h"

#include "features/feature_list.h"
#include "nodegroup/choices.h"
#include "nodegroup/pool_spec.h"
#include "nodegroup/warnings.h"

static bool has_other_that_could_win(const spot_op *op, const tf_value *planned, int choice) {
    for (int i = 0; i < spot_choice_count(planned); i++)
        if (i != choice && spot_could_win(op, spot_with_choice(op->arena, planned, i))) return true;
    return false;
}

static bool is_unchanged(tf_arena *arena, const tf_change *change, int choice) {
    if (tf_is_null(change->prior) || choice >= spot_choice_count(change->prior)) return false;
    const tf_value *before = spot_with_choice(arena, change->prior, choice),
                   *after = spot_with_choice(arena, change->planned, choice);
    return spot_is_same_server(before, after) &&
           tf_equal(tf_get(before, "bid_price"), tf_get(after, "bid_price"));
}

/* What the choices share is checked with only one of them, so that it is not said twice. */
static const tf_value *arguments_for(const spot_op *pool, const tf_value *state, int choice,
                                     bool with_shared) {
    state = spot_with_choice(pool->arena, state, choice);
    if (!with_shared)
        state = TF_MAP_OF(pool->arena, {"cloudspace_name", tf_get(state, "cloudspace_name")},
                          {"server_class", tf_get(state, "server_class")},
                          {"bid_price", tf_get(state, "bid_price")});
    return spot_as_pool(pool, state);
}

/* `serving` is the choice whose pool the apply keeps, or SPOT_NO_CHOICE. */
static void check_choice(const spot_group *group, const tf_change *change, int choice,
                         int serving) {
    tf_arena *arena = group->op.arena;
    const tf_value *bid = tf_get(spot_with_choice(arena, change->planned, choice), "bid_price");
    tf_call trial = spot_trial_call(group->op.call);
    spot_op pool = spot_pool_op(group, tf_is_null(bid), NULL);
    pool.call = &trial;
    bool is_main = choice == (serving == SPOT_NO_CHOICE ? 0 : serving);
    tf_change own = {&tf_null, arguments_for(&pool, change->config, choice, is_main),
                     arguments_for(&pool, change->planned, choice, is_main), &tf_empty_map};
    if (choice == serving) {
        int before = spot_serving_choice(arena, change->prior, change->prior);
        own.prior = arguments_for(&pool, change->prior, before > 0 ? before : 0, true);
        pool.name = tf_text(tf_get(tf_get(change->prior, "pools")->items[0].value, "name"));
        pool.plan.type = SPOT_PLAN_UPDATE;
    }
    /* A lower bid on a pool that serves well would take its nodes before any fallback had some. */
    pool.plan.has_fallback = (choice != serving || group->problem) &&
                             has_other_that_could_win(&pool, change->planned, choice);
    FOR_EACH_HOOK (feature, pool.kind, check_plan) {
        if (!trial.failed) feature->check_plan(&pool, &own);
    }
    const tf_path item = {TF_AT("fallbacks"), .index = (size_t)choice - 1};
    spot_pass_on(group->op.call, &trial, true, choice ? &item : NULL);
}

static bool may_autoscale(tf_arena *arena, const tf_value *state) {
    for (int i = 0; i < spot_choice_count(state); i++)
        if (spot_wants_of(spot_with_choice(arena, state, i)).autoscaler) return true;
    return false;
}

static void check_one_autoscaler(const spot_group *group, const tf_change *change) {
    spot_op op = group->op;
    if (!may_autoscale(op.arena, change->planned) || may_autoscale(op.arena, change->prior)) return;
    const char *other =
        spot_other_autoscaler(&op, tf_text(tf_get(change->planned, "cloudspace_name")), group->key);
    op.plan.replaces = NULL;
    if (other) spot_warn_of_other_autoscaler(&op, other);
}

void spot_check_as_pools(const spot_group *group, const tf_change *change) {
    tf_arena *arena = group->op.arena;
    int serving = tf_change_replaces(change) ? SPOT_NO_CHOICE : spot_kept_choice(arena, change);
    bool may_make_pool = serving == SPOT_NO_CHOICE || group->problem;
    for (int i = 0; i < spot_choice_count(change->planned) && !group->op.call->failed; i++)
        if (i == serving || may_make_pool || !is_unchanged(arena, change, i))
            check_choice(group, change, i, serving);
    if (!group->op.call->failed) check_one_autoscaler(group, change);
}
