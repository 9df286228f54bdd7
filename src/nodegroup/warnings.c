#include "nodegroup/warnings.h"

#include "api/wording.h"
#include "engine/money.h"
#include "features/pool/autoscaling.h"
#include "nodegroup/choices.h"
#include "nodegroup/state.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

static bool is_changed(const tf_change *change, const char *name) {
    const tf_value *before = tf_get(change->prior, name), *after = tf_get(change->planned, name);
    bool are_both_off = (tf_is_empty(before) || tf_equal(before, &tf_false)) &&
                        (tf_is_empty(after) || tf_equal(after, &tf_false));
    return !are_both_off && !tf_equal(before, after);
}

/* An entry of `pools` does not hold its bid. */
static const tf_value *as_choice(tf_arena *arena, const tf_value *entry) {
    return TF_MAP_OF(arena, {"server_class", tf_get(entry, "server_class")},
                     {"on_demand", tf_get(entry, "on_demand")}, {"bid_price", &tf_null});
}

int spot_serving_choice(tf_arena *arena, const tf_value *prior, const tf_value *arguments) {
    const tf_value *pools = tf_get(prior, "pools");
    if (!pools->count) return SPOT_NO_CHOICE;
    /* A refresh leaves the first choice different from an only pool just when that is a fallback.
     */
    const tf_value *pool = pools->count == 1 ? as_choice(arena, pools->items[0].value) : prior;
    return spot_find_choice(
        arena, arguments, pool,
        spot_is_same_server(pool, prior) ? NULL : spot_choice_name(arena, prior));
}

int spot_kept_choice(tf_arena *arena, const tf_change *change) {
    return is_changed(change, "rotation_trigger") && !spot_is_adopting(change->prior)
               ? SPOT_NO_CHOICE
               : spot_serving_choice(arena, change->prior, change->planned);
}

void spot_point_out_saving(spot_group *group, const tf_change *change) {
    spot_op *op = &group->op;
    int serving = spot_kept_choice(op->arena, change);
    if (serving < 1 || group->problem || op->plan.phase == SPOT_APPLYING ||
        !spot_wants_of(change->planned).pool)
        return;
    int64_t servers = spot_servers_in(change->prior);
    const tf_value *present = spot_with_choice(op->arena, change->planned, serving);
    const char *cost = spot_cost_of_choice(op, present, servers);
    for (int i = 0; i < serving; i++) {
        const tf_value *earlier = spot_with_choice(op->arena, change->planned, i);
        if (!spot_could_win(op, earlier)) continue;
        /* A rotation would stop at this choice, whatever the later ones cost. */
        const char *then = spot_cost_of_choice(op, earlier, servers);
        if (spot_is_under(then, cost))
            tf_warning(
                op->call, NULL, "An earlier choice could win again",
                "The %s runs on %s, at about $%s an hour. %s could serve now, and would save "
                "about $%s an hour. The group stays where it is: to start from its first "
                "choice again, change rotation_trigger.",
                spot_subject(op), spot_choice_name(op->arena, present), cost,
                spot_choice_name(op->arena, earlier), tf_decimal_subtract(op->arena, cost, then));
        return;
    }
}

static const char *cost_of_both(const spot_op *op, const tf_change *change, int64_t servers) {
    const tf_value *pools = tf_get(change->prior, "pools");
    const char *total = spot_cost_of_choice(op, change->planned, servers);
    for (size_t i = 0; total && i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        const char *cost = spot_cost_of_choice(op, pool, spot_count_at(pool, "won_count"));
        total = cost ? tf_decimal_add(op->arena, total, cost) : NULL;
    }
    return total ? tf_format(op->arena, "Running both costs about $%s an hour.", total)
                 : "Both are billed meanwhile, at a cost that is not known yet.";
}

static int64_t planned_servers(const tf_change *change) {
    const tf_value *count = tf_get(change->planned, "desired_server_count");
    return tf_is_present(count) && tf_is_null(tf_get(change->planned, "autoscaling"))
               ? spot_count_at(change->planned, "desired_server_count")
               : spot_within_bounds(spot_servers_in(change->prior), change->planned);
}

static void describe_rollout(spot_op *op, const tf_change *change) {
    const tf_value *planned = change->planned;
    const char *class = tf_text(tf_get(planned, "server_class"));
    bool is_known = class && !tf_is_unknown(tf_get(planned, "on_demand")) &&
                    !tf_is_unknown(tf_get(planned, "rotation_trigger")) &&
                    tf_is_wholly_known(tf_get(planned, "fallbacks"));
    bool on_demand = tf_get(planned, "on_demand")->truth;
    int64_t servers = planned_servers(change);
    tf_warning(
        op->call, NULL,
        is_known ? "The group's nodes will be rotated" : "The group's nodes may be rotated",
        "%s %s gets a new pool of %s%s%s. Once they can take pods, the %s that it has are drained "
        "and deleted. %s%s%s",
        is_known ? "The" : "If a value that is not known yet turns out to have changed, the",
        spot_subject(op), spot_counted(op->arena, servers, on_demand ? "on-demand node" : "node"),
        class ? " of " : "", class ? class : "",
        spot_counted(op->arena, spot_servers_in(change->prior), "node"),
        cost_of_both(op, change, servers),
        on_demand && tf_is_present(tf_get(planned, "autoscaling"))
            ? " On-demand nodes do not autoscale, so the group holds that count."
            : "",
        spot_choice_count(planned) > 1 ? " If that choice gives no nodes, a fallback is used."
                                       : "");
}

static void describe_unfinished(spot_op *op, const tf_value *pools) {
    spot_phrases each = {.arena = op->arena};
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        const char *class = tf_text(tf_get(pool, "server_class"));
        spot_add_phrase(&each, "%s (%s, %s)", tf_get(pool, "name")->text,
                        class ? class : "no class", tf_get(pool, "role")->text);
    }
    tf_warning(op->call, NULL, "The group has work left to do",
               "The %s has %s. This apply brings the pool that matches the configuration into "
               "service, making it if need be, and then drains and deletes any other.",
               spot_subject(op), pools->count ? spot_join_phrases(&each) : "no pool");
}

void spot_describe_update(spot_group *group, const tf_change *change) {
    spot_op *op = &group->op;
    const tf_value *pools = tf_get(change->prior, "pools");
    int64_t servers = spot_servers_in(change->prior);
    bool is_unfinished = !spot_is_settled(change->prior) && !spot_is_adopting(change->prior);
    bool needs_new_pool = spot_kept_choice(op->arena, change) == SPOT_NO_CHOICE;
    if (!spot_wants_of(change->planned).pool) {
        if (servers)
            tf_warning(
                op->call, TF_AT("desired_server_count"), "The group will have no nodes",
                "The %s of the %s will be drained and deleted. The group stays, and a higher "
                "count makes a new pool.",
                spot_counted(op->arena, servers, "node"), spot_subject(op));
    } else if (is_unfinished && (pools->count != 1 || !needs_new_pool)) {
        describe_unfinished(op, pools);
    } else if (servers && needs_new_pool) {
        describe_rollout(op, change);
    } else if (group->problem && !needs_new_pool) {
        tf_warning(op->call, NULL, "The group will be repaired",
                   "The pool of the %s %s. Unless it recovers, this apply takes the first other "
                   "choice that gives usable nodes, and then drains and deletes that pool, which "
                   "has %s.",
                   spot_subject(op), group->problem, spot_counted(op->arena, servers, "server"));
    } else if (planned_servers(change) < servers &&
               (is_changed(change, "desired_server_count") || is_changed(change, "autoscaling"))) {
        tf_warning(op->call, NULL, "Nodes that a smaller group loses are not drained",
                   "Spot chooses which servers of the %s go, so their pods end with no drain. To "
                   "drain them, change rotation_trigger in the same apply.",
                   spot_subject(op));
    }
}
