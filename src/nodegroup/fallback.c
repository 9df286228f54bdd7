#include "nodegroup/fallback.h"

#include "api/spot/pools.h"
#include "api/wording.h"
#include "engine/money.h"
#include "features/pool/node_health.h"
#include "features/pool/shortfall.h"
#include "nodegroup/nodes.h"
#include "nodegroup/rollout_settings.h"

int spot_choice_of(const spot_group *group, const tf_value *arguments, const spot_op *pool) {
    tf_arena *arena = group->op.arena;
    const tf_value *choice = TF_MAP_OF(
        arena, {"server_class", tf_dig(pool->live, "spec.serverClass")},
        {"on_demand", tf_bool(spot_is_on_demand(group, pool))},
        {"bid_price", tf_number(arena, spot_price_at(arena, pool->live, "spec.bidPrice"))});
    return spot_find_choice(arena, arguments, choice,
                            tf_text(tf_dig(pool->live, SPOT_FALLBACK_PATH)));
}

const char *spot_problem_of(const spot_group *group, const spot_op *pool) {
    /* No other choice would get servers either. */
    if (spot_is_at_server_cap(pool->live)) return NULL;
    const char *outbid = spot_how_outbid(pool, pool->live, false);
    if (outbid) return outbid;
    return spot_stays_short(pool, pool->live, spot_fallback_after(group->arguments))
               ? "has stayed short of nodes"
               : NULL;
}

static void take_choice(spot_group *group, int choice) {
    group->choice = choice;
    group->wanted = spot_with_choice(group->op.arena, group->arguments, choice);
}

void spot_choose(spot_group *group) {
    /* The higher, the better its claim. A starting pool is what an earlier run had gone on to. */
    enum { NONE, AILING, RETIRING, STARTING, SERVING };
    int count = spot_choice_count(group->arguments), best = NONE, chosen = 0;
    if (count == 1 || !spot_wants_of(group->arguments).pool) return;
    group->outcomes = TF_NEW(group->op.arena, const char *, (size_t)count);
    for (int i = 0; i < group->count; i++) {
        const spot_op *pool = &group->pools[i];
        spot_seen_pool *seen = &group->seen[i];
        int choice = spot_choice_of(group, group->arguments, pool);
        if (choice == SPOT_NO_CHOICE || seen->role == SPOT_BEING_DELETED ||
            !spot_has_wanted_trigger(group, pool))
            continue;
        int claim = seen->role == SPOT_RETIRING ? RETIRING : STARTING;
        if (seen->role == SPOT_SERVING) {
            const char *problem = spot_problem_of(group, pool);
            if (problem) group->problem = problem;
            seen->lacks_nodes = problem;
            claim = problem ? AILING : SERVING;
        }
        if (claim < best || (claim == best && choice < chosen)) continue;
        best = claim;
        chosen = choice;
    }
    take_choice(group, chosen);
}

static bool has_come_good(spot_group *group, int choice) {
    for (int i = 0; i < group->count; i++) {
        spot_op *pool = &group->pools[i];
        if (spot_choice_of(group, group->arguments, pool) != choice ||
            !spot_has_wanted_trigger(group, pool) || spot_is_being_deleted(pool->live) ||
            spot_servers_held(pool->live) < spot_servers_wanted(pool->live))
            continue;
        spot_claim_unlabelled_nodes(group, pool);
        return spot_check_nodes(&pool->api, spot_target_of(pool), pool->live, NULL).status ==
               SPOT_OK;
    }
    return false;
}

bool spot_leave_choice(spot_group *group, const char *outcome) {
    int count = spot_choice_count(group->arguments), next = SPOT_NO_CHOICE;
    group->outcomes[group->choice] = outcome;
    for (int i = 0; next == SPOT_NO_CHOICE && i < count; i++)
        if (i != group->choice && group->outcomes[i] && has_come_good(group, i)) next = i;
    for (int i = 0; next == SPOT_NO_CHOICE && i < count; i++)
        if (!group->outcomes[i]) next = i;
    if (next == SPOT_NO_CHOICE) return false;
    group->outcomes[next] = NULL;
    take_choice(group, next);
    return true;
}

const char *spot_describe_outcomes(const spot_group *group) {
    tf_arena *arena = group->op.arena;
    const char *lines = "";
    for (int i = 0; group->outcomes && i < spot_choice_count(group->arguments); i++)
        if (group->outcomes[i])
            lines = tf_format(arena, "%s\n- Choice %d, %s, %s.", lines, i + 1,
                              spot_choice_name(arena, spot_with_choice(arena, group->arguments, i)),
                              group->outcomes[i]);
    return lines;
}

void spot_report_choice(spot_group *group) {
    spot_op *op = &group->op;
    const char *outcomes = spot_describe_outcomes(group);
    if (!*outcomes && !(group->choice && group->has_promoted)) return;
    int64_t servers = spot_servers_held(group->pools[0].live);
    const char *cost = spot_cost_of_choice(op, group->wanted, servers);
    tf_warning(op->call, NULL,
               group->choice ? "A fallback serves" : "The first choice serves again",
               "The %s runs on choice %d, %s: %s, at %s.%s%s", spot_subject(op), group->choice + 1,
               spot_choice_name(op->arena, group->wanted), spot_counted(op->arena, servers, "node"),
               cost ? tf_format(op->arena, "about $%s an hour", cost) : "a cost that is not known",
               *outcomes ? "\n" : " An earlier apply had gone on to it.", outcomes);
}
