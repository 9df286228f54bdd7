/* A plan that leaves fewer nodes than there are now, even for a while, says how many go, unless it
 * shows that as a changed number. */
#include "features/replacement/node_loss.h"

#include <inttypes.h>

#include "api/spot/pools.h"
#include "api/wording.h"
#include "engine/plan_type.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/steps.h"
#include "features/replacement/unfinished_rollout.h"

/* The pool as it is now, or null if it cannot be read. */
static const tf_value *live_pool(spot_op *op) {
    if (!op->live) {
        const tf_value *pool =
            spot_get_advisory(op, op->kind->plural, op->name ? op->name : op->plan.replaces);
        if (tf_is_null(pool)) return pool;
        op->live = pool;
    }
    return op->live;
}

static const char *nodes_of(const spot_op *op, const tf_value *pool) {
    return tf_is_null(pool) ? "whatever nodes it has"
                            : tf_format(op->arena, "its %s",
                                        spot_counted(op->arena, spot_servers_held(pool), "node"));
}

static bool may_have_nodes(spot_op *op) {
    const tf_value *pool = live_pool(op);
    return tf_is_null(pool) || (spot_servers_held(pool) && !spot_is_being_deleted(pool));
}

const char *spot_nodes_at_stake(spot_op *op) {
    if (op->plan.replaces)
        return tf_format(op->arena, " This plan deletes the %s, with %s.", spot_subject(op),
                         nodes_of(op, live_pool(op)));
    return op->name && may_have_nodes(op)
               ? tf_format(op->arena, " The pool may lose %s.", nodes_of(op, live_pool(op)))
               : "";
}

void spot_warn_of_taint(spot_op *op, const tf_value *pool) {
    if (!spot_servers_held(pool)) return;
    spot_op old = spot_op_for_object(op, pool);
    tf_warning(op->call, NULL, "Replacing a tainted pool takes its nodes away",
               "The %s has this pool's key. If it is tainted, this plan deletes it, with %s, and "
               "without create_before_destroy does so before the new pool is made. To keep it, "
               "untaint it.",
               spot_subject(&old), nodes_of(op, pool));
}

static const char *wait_setting(const spot_op *op) {
    return spot_find_field(op->kind->fields, "wait_for_nodes") ? "wait_for_nodes"
                                                               : "wait_until_ready";
}

static bool is_unchanged(const tf_change *change, const char *name) {
    return tf_equal(tf_get(change->planned, name), tf_get(change->prior, name));
}

static bool is_set_up_for_a_rollout(const spot_op *op, const tf_change *change) {
    return tf_get(change->planned, wait_setting(op))->truth &&
           tf_is_present(tf_get(change->planned, "key")) && is_unchanged(change, "key") &&
           tf_is_null(spot_newly_planned(change, op->kind->parent.attribute));
}

static bool parent_is_going(const spot_op *op, const tf_change *change) {
    const spot_parent *parent = &op->kind->parent;
    spot_planned_action action =
        spot_action_for(op, parent->plural, tf_text(tf_get(change->prior, parent->attribute)));
    return action == SPOT_REPLACED || action == SPOT_DESTROYED;
}

/* With autoscaling on either side, the plan does not show the count that the pool has now. */
static void warn_of_lower_ceiling(spot_op *op, const tf_change *change) {
    const tf_value *before = spot_get_if_declared(op, change->prior, "autoscaling"),
                   *after = spot_get_if_declared(op, change->planned, "autoscaling");
    if (tf_equal(before, after)) return;
    const char *path = tf_is_null(after) ? "desired_server_count" : "autoscaling.max_nodes";
    int64_t most;
    if (!tf_as_integer(&most, tf_dig(change->planned, path)) || (!most && !tf_is_null(after)))
        return;
    int64_t held = spot_refreshes_before_plan(op) ? spot_count_at(change->prior, "won_count")
                                                  : spot_servers_held(live_pool(op));
    if (held > most)
        tf_warning(op->call, TF_AT("autoscaling"), "This change takes nodes away",
                   "The %s has %s, and %s is %" PRId64 ", so it loses %s.", spot_subject(op),
                   spot_counted(op->arena, held, "node"), path, most,
                   spot_counted(op->arena, held - most, "node"));
}

static void warn_of_unknowns(spot_op *op, const tf_change *change) {
    for (const spot_field *each = op->kind->fields; each->name; each++)
        if (each->flags & REPLACE && tf_is_unknown(tf_get(change->config, each->name)))
            tf_warning(op->call, TF_AT(each->name), "An unknown value replaces this pool",
                       "%s is not known until apply, so the pool is replaced even if it turns out "
                       "the same. With create_before_destroy, the apply then stops and changes "
                       "nothing. To avoid that, %s.",
                       each->name, spot_how_to_apply_others_first(op));
}

static void warn_of_replacement(spot_op *op, const tf_change *change) {
    if ((op->plan.type == SPOT_PLAN_FORCED_REPLACE && !spot_is_strict(op)) || !may_have_nodes(op))
        return;
    const char *at_stake = spot_nodes_at_stake(op);
    /* The parent's own warning counts these nodes, but the CLI hides that one for -replace. */
    if (parent_is_going(op, change)) {
        tf_warning(op->call, NULL, "The pool's nodes go with its cloudspace", "Its %s is going.%s",
                   op->kind->parent.noun, at_stake);
    } else if (is_set_up_for_a_rollout(op, change)) {
        /* No error under strict, since a provider cannot see that setting. The delete checks it. */
        tf_warning(op->call, NULL, "Check that the new pool is made first",
                   "%s They keep running until the new pool is ready only if it is made first. If "
                   "this plan deletes first, %s.",
                   at_stake + 1, spot_how_to_create_first(op));
        warn_of_unknowns(op, change);
        warn_of_lower_ceiling(op, change);
    } else {
        spot_warn_of_risk(
            op, NULL, "Replacing this pool takes its nodes away",
            "New servers can take 45 minutes to be ready.%s To keep the old ones until then, first "
            "apply key and %s = true by themselves, and let the new pool be made before the old "
            "one is deleted.",
            at_stake, wait_setting(op));
    }
}

/* Null if there is none, or the pools cannot be listed. */
static const tf_value *successor_of(spot_op *op, const tf_value *state) {
    spot_api api;
    if (tf_is_null(tf_get(state, "key"))) return &tf_null;
    op->namespace = spot_advisory_sign_in(&api, op);
    const tf_value *successor = op->namespace ? spot_unfinished_successor(op, &api) : NULL;
    return successor ? successor : &tf_null;
}

/* No error under strict, which must let a pool be removed. */
static void warn_of_removal(spot_op *op, const tf_change *change) {
    /* The apply plans the delete of a deposed pool again. */
    if (op->plan.phase == SPOT_APPLYING || parent_is_going(op, change) || !may_have_nodes(op))
        return;
    const tf_value *successor = successor_of(op, change->prior);
    const char *more =
        tf_is_null(successor)
            ? tf_format(op->arena,
                        "It does not wait for any new pool. If you renamed its resource, %s. To go "
                        "over to another pool, add that one first, in a run of its own.",
                        spot_how_to_rename(op))
            : tf_format(op->arena, "The pool \"%s\" was made to replace it, and has won %s.",
                        spot_name_of(successor),
                        spot_counted(op->arena, spot_servers_held(successor), "server"));
    tf_warning(op->call, NULL, "Removing this pool takes its nodes away",
               "This plan deletes the %s, with %s. %s", spot_subject(op),
               nodes_of(op, live_pool(op)), more);
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (tf_is_null(change->planned))
        warn_of_removal(op, change);
    else if (spot_is_unchecked_replacement(op))
        warn_of_replacement(op, change);
    else if (!tf_is_null(change->prior))
        warn_of_lower_ceiling(op, change);
}

/* Only now does it show that a replacement deletes first. */
bool spot_check_strict_delete(spot_op *op, const tf_value *state) {
    bool is_replaced =
        spot_is_deleted_first(op) ||
        (spot_key_of(op->live) && spot_action_for(op, op->kind->plural, op->name) == SPOT_REPLACED);
    if (!op->run->is_strict || !is_replaced || !may_have_nodes(op) ||
        !tf_is_null(successor_of(op, state)))
        return true;
    return tf_error(op->call, NULL, "Replacing this pool would take its nodes away",
                    "The %s is kept, with %s, because its replacement has not been made. To make "
                    "the new pool first, %s.\n\nThis is an error because the provider has strict = "
                    "true. To accept it, run once with strict = false.",
                    spot_subject(op), nodes_of(op, op->live), spot_how_to_create_first(op));
}

const spot_feature spot_node_loss = {.check_plan = check_plan};
