#include "nodegroup/execute.h"

#include <time.h>

#include "api/http/retry.h"
#include "api/spot/pools.h"
#include "engine/money.h"
#include "engine/patch.h"
#include "engine/record.h"
#include "engine/verify.h"
#include "engine/write.h"
#include "features/pool/drain.h"
#include "features/pool/shortfall.h"
#include "nodegroup/fallback.h"
#include "nodegroup/marks.h"
#include "nodegroup/nodes.h"
#include "nodegroup/observe.h"
#include "nodegroup/pool_spec.h"
#include "nodegroup/rollout_settings.h"
#include "rollout/cordon.h"
#include "rollout/handover.h"
#include "tfplugin6/text.h"

/* A rollout takes 7 steps, and 3 for each further old pool. */
enum { MOST_STEPS_FOR_A_CHOICE = 60 };

typedef struct {
    spot_group *group;
    const char *grown_at;           /* When a serving pool was asked for more nodes, in RFC 3339. */
    const char *stopped_autoscaler; /* The name of the pool on which this call did that. */
    const char *rebid;              /* The name of a pool whose bid this call has changed. */
    bool is_hopeless;
} execution;

/* The arguments that say how to drain, and for how long. A destroy has only its state. */
static const tf_value *settings_of(const spot_group *group) {
    return tf_is_null(group->wanted) ? group->prior : group->wanted;
}

static void add_pool(spot_group *group, spot_op pool) {
    group->pools[group->count] = pool; /* spot_observe leaves room for one more. */
    group->seen[group->count++] = (spot_seen_pool){.role = spot_role_of(pool.live)};
}

/* Pools that have won nothing are deleted, and the rest keep what nodes they have. */
static bool fail_with_no_choice(spot_group *group) {
    for (int i = 0; i < group->count; i++)
        if (group->seen[i].role == SPOT_STARTING && !spot_servers_held(group->pools[i].live))
            spot_try_delete(&group->pools[i], group->wanted);
    return tf_error(group->op.call, NULL, "No choice gives the group its nodes",
                    "The %s has tried each of its choices, and keeps what nodes it has. Raise a "
                    "bid, add a fallback, or allow more time under rollout.fallback_after, and "
                    "apply again.",
                    spot_subject(&group->op));
}

static bool leave_choice(spot_group *group, const char *outcome) {
    return spot_leave_choice(group, outcome) || fail_with_no_choice(group);
}

/* False for a refusal that any other choice would meet too, or that will pass. */
static bool refuses_choice(const spot_group *group, const spot_writer *writer, spot_result result) {
    return group->outcomes && spot_is_refusal(result) && !spot_means_not_now(result) &&
           !result.maybe_acted && !writer->refusal.obstacle;
}

static const char *as_refused(const spot_group *group, spot_result result) {
    return tf_format(group->op.arena, "was refused (%s)", result.message);
}

static bool create(spot_group *group) {
    if (!spot_check_cluster_first(group)) return false;
    tf_arena *arena = group->op.arena;
    bool on_demand = tf_get(group->wanted, "on_demand")->truth;
    spot_op pool = spot_pool_op(group, on_demand, NULL);
    pool.name = spot_wanted_pool_name(group);
    spot_set_action(&pool, pool.name, SPOT_CREATED);
    const tf_value *object = spot_with_marks(
        group, spot_new_object(&pool, spot_wanted_of_pool(group, &pool)),
        tf_is_null(group->prior) ? SPOT_UNSAVED_ROLE : spot_role_name(SPOT_STARTING),
        tf_get(group->wanted, "rotation_trigger"));
    if (group->choice)
        object = tf_with_path(arena, object, SPOT_FALLBACK_PATH, spot_fallback_mark(group));
    object = tf_with_path(
        arena, object, "metadata.labels",
        TF_MAP_OF(arena, {pool.kind->parent.label, tf_string(arena, group->cloudspace)}));
    spot_writer writer = spot_writer_for(&pool);
    spot_result made = spot_create_exactly_once(&writer, spot_collection_of(&pool), object, true);
    if (refuses_choice(group, &writer, made)) return leave_choice(group, as_refused(group, made));
    if (made.status != SPOT_OK) {
        spot_fail_to(&pool, "create", made, writer.refusal.advice);
        if (made.maybe_acted)
            tf_add_to_error(
                pool.call,
                "The pool may exist and be billed. If so, the next apply carries on with it.");
        return false;
    }
    pool = spot_pool_op(group, on_demand, made.body);
    spot_note_made(&pool);
    if (spot_group_of(pool.live)) {
        add_pool(group, pool);
        return true;
    }
    pool.api.ignore_cancel = true;
    bool is_deleted = spot_try_delete(&pool, group->wanted).status == SPOT_OK;
    return spot_refuse_lost_annotations(
        &pool, is_deleted ? "It was deleted again."
                          : "It could not be deleted again: do that in Spot's console.");
}

static bool uncordon(spot_group *group, spot_op *pool) {
    if (!spot_servers_held(pool->live)) return true;
    spot_claim_unlabelled_nodes(group, pool);
    spot_result result = spot_uncordon_pool(&pool->api, spot_target_of(pool), pool->live);
    return result.status == SPOT_OK || spot_fail_to(pool, "uncordon the nodes of", result, NULL);
}

static bool brings_nodes(tf_arena *arena, const tf_value *before, const tf_value *after) {
    return spot_servers_wanted(after) > spot_servers_held(before) &&
           (spot_servers_wanted(after) > spot_servers_wanted(before) ||
            spot_is_under(spot_price_at(arena, before, "spec.bidPrice"),
                          spot_price_at(arena, after, "spec.bidPrice")));
}

static bool patch(execution *work, spot_op *pool, spot_seen_pool *seen) {
    spot_group *group = work->group;
    spot_edit edit;
    if (!spot_edit_for_pool(&edit, group, pool)) return false;
    const char *began = tf_timestamp(pool->arena, time(NULL));
    const tf_value *before = pool->live, *unused = &tf_empty_map, *mark = spot_fallback_mark(group);
    const tf_value *body = spot_merge_patch(pool->arena, pool->kind->fields, &edit);
    if (!tf_equal(tf_dig(before, SPOT_FALLBACK_PATH), mark))
        body = tf_with_path(pool->arena, body, SPOT_FALLBACK_PATH, mark);
    spot_writer writer = spot_writer_for(pool);
    spot_result result = spot_patch_until_taken(&writer, spot_target_of(pool), body);
    /* A pool that serves well is never given up for an edit that Spot refuses. */
    if (refuses_choice(group, &writer, result) && (seen->role != SPOT_SERVING || seen->lacks_nodes))
        return leave_choice(group, as_refused(group, result));
    if (result.status != SPOT_OK)
        return spot_fail_to(pool, "update", result, writer.refusal.advice);

    const tf_value *after = result.body;
    tf_change change = {edit.before, edit.after, edit.after, &tf_empty_map};
    bool is_stored = spot_verify_patch(&unused, pool, &change, &edit, &after);
    pool->live = after;
    if (!tf_is_null(tf_dig(body, "spec.bidPrice"))) work->rebid = pool->name;
    if (brings_nodes(pool->arena, before, after)) {
        seen->lacks_nodes = true;
        seen->can_take_pods = false;
        work->grown_at = began;
    }
    return is_stored;
}

/* If the new pool has lost its servers, the pods that went to it need their old nodes back. */
static bool reopen_old_pools(spot_group *group, const spot_op *target) {
    if (spot_servers_held(target->live) >= spot_servers_wanted(target->live)) return true;
    for (int i = 0; i < group->count; i++) {
        if (group->seen[i].role != SPOT_RETIRING) continue;
        group->seen[i].is_drained = false;
        if (!uncordon(group, &group->pools[i])) return false;
    }
    return true;
}

static bool await_nodes(execution *work, spot_op *pool, spot_seen_pool *seen) {
    spot_group *group = work->group;
    if (!reopen_old_pools(group, pool)) return false;
    /* The nodes that a growing pool already had are not this change's concern. */
    bool only_grows = group->count == 1 && seen->role == SPOT_SERVING && !group->problem;
    spot_node_wait wait = {.since = only_grows ? work->grown_at : NULL,
                           .is_rebid = tf_text_equal(work->rebid, pool->name)};
    /* With no other choice left, one that has all its servers gets the rest of the timeout. */
    do {
        if (group->outcomes) wait.give_up_at = tf_now() + spot_fallback_after(group->arguments);
        seen->can_take_pods = spot_await_group_nodes(&wait, group, pool);
        work->is_hopeless = wait.is_hopeless;
        if (!wait.gave_up) {
            if (group->outcomes) group->outcomes[group->choice] = NULL;
            return seen->can_take_pods;
        }
        if (spot_leave_choice(group, wait.gave_up)) return true;
    } while (spot_servers_held(pool->live) >= spot_servers_wanted(pool->live) &&
             spot_sleep_within(&pool->api, tf_now() + TF_SECOND));
    return fail_with_no_choice(group);
}

static bool hand_over(spot_group *group, spot_op *to, const spot_op *from) {
    const spot_field *field = spot_find_field(to->kind->fields, "autoscaling");
    spot_target holder = spot_target_of(from ? from : to);
    spot_writer writer = spot_writer_for(to);
    spot_handover handover = spot_hand_over_autoscaler(
        &writer, from ? &holder : NULL, spot_target_of(to),
        spot_encode(to->arena, field, tf_get(group->wanted, field->name)));
    if (handover.result.status == SPOT_OK) return true;
    spot_fail_to(to, "turn on autoscaling for", handover.result, writer.refusal.advice);
    if (handover.old_may_not_autoscale)
        tf_add_to_error(to->call, "Until the next apply, the group may have no autoscaler.");
    return false;
}

static bool retire(execution *work, spot_op *pool) {
    const tf_value *patch = tf_with_path(pool->arena, &tf_null, SPOT_ROLE_PATH,
                                         tf_string(pool->arena, spot_role_name(SPOT_RETIRING)));
    /* It would add a node for each pod that the drain leaves pending. */
    if (spot_autoscales(pool->live)) {
        patch = tf_with_path(pool->arena, patch, "spec.autoscaling.enabled", &tf_false);
        work->stopped_autoscaler = pool->name;
    }
    const tf_value *retired = spot_send_patch(pool, patch);
    if (retired) pool->live = retired;
    return retired;
}

static void note_going(const spot_group *group, int successor, spot_planned_action action) {
    for (int i = 0; i < group->count; i++)
        spot_set_action(&group->pools[i], group->pools[i].name,
                        i == successor ? SPOT_KEPT : action);
}

static bool drain(execution *work, spot_op *pool, int successor) {
    spot_group *group = work->group;
    bool destroys = tf_is_null(group->wanted);
    spot_drain_request request = spot_drain_settings(settings_of(group));
    request.has_successor = successor >= 0;
    request.outlook = group->outlook;
    spot_claim_unlabelled_nodes(group, pool);
    note_going(group, successor, SPOT_DELETING);
    if (spot_drain_or_report(
            pool, request, group->step,
            destroys ? "To go on at the cost of those pods, apply the group with rollout = { force "
                       "= true }, and then remove it."
                     : "To go on at the cost of those pods, set rollout = { force = true }."))
        return true;
    note_going(group, successor, SPOT_KEPT);
    /* The pool goes on serving alone, so it gets its autoscaler back. */
    spot_api api = spot_limited(&pool->api, 15 * TF_SECOND);
    api.ignore_cancel = true;
    if (successor < 0 && tf_text_equal(work->stopped_autoscaler, pool->name))
        spot_guarded_patch(
            &api, spot_target_of(pool),
            tf_with_path(pool->arena, &tf_null, "spec.autoscaling.enabled", &tf_true));
    return false;
}

/* A drain that failed because the successor was outbid is no failure, if another choice is left. */
static bool drain_or_move_on(execution *work, spot_step step) {
    spot_group *group = work->group;
    tf_call trial = spot_trial_call(group->op.call);
    spot_op pool = group->pools[step.pool];
    pool.call = &trial;
    bool is_drained = group->seen[step.pool].is_drained = drain(work, &pool, step.other);
    bool moves_on = false;
    if (!is_drained && group->outcomes && step.other >= 0 && !tf_stopped()) {
        spot_op successor =
            spot_op_for_object(&group->pools[step.other], group->pools[step.other].live);
        moves_on = spot_load_live(&successor).status == SPOT_OK &&
                   spot_how_outbid(&successor, successor.live, false);
    }
    /* Otherwise the next step would be this drain again. */
    if (moves_on) group->seen[step.other].can_take_pods = false;
    spot_pass_on(group->op.call, &trial, !moves_on, NULL);
    return is_drained || moves_on;
}

static bool delete_pool(spot_group *group, spot_op *pool, bool is_drained) {
    bool is_kept;
    if (spot_delete_object(pool, settings_of(group), &is_kept)) return true;
    if (is_kept && is_drained) {
        spot_claim_unlabelled_nodes(group, pool);
        spot_report_uncordon(pool);
    }
    return false;
}

static bool execute(execution *work, spot_step step) {
    spot_group *group = work->group;
    if (step.action == SPOT_STEP_CREATE) return create(group);
    spot_op *pool = &group->pools[step.pool];
    spot_seen_pool *seen = &group->seen[step.pool];
    switch (step.action) {
    case SPOT_STEP_MARK: return spot_mark_adopted(group, pool);
    case SPOT_STEP_RESTORE: return uncordon(group, pool) && spot_change_role(pool, SPOT_STARTING);
    case SPOT_STEP_PATCH: return patch(work, pool, seen);
    case SPOT_STEP_AWAIT_NODES: return await_nodes(work, pool, seen);
    case SPOT_STEP_PROMOTE: group->has_promoted = true; return spot_change_role(pool, SPOT_SERVING);
    case SPOT_STEP_HAND_OVER:
        return hand_over(group, pool, step.other < 0 ? NULL : &group->pools[step.other]);
    case SPOT_STEP_RETIRE: return retire(work, pool);
    case SPOT_STEP_DRAIN: return drain_or_move_on(work, step);
    default: return delete_pool(group, pool, seen->is_drained);
    }
}

/* Only a group with too many pools asks this of one that it would not wait for. */
static void check_serving_pools(spot_group *group) {
    for (int i = 0; group->count >= SPOT_MOST_POOLS && i < group->count; i++) {
        const spot_op *pool = &group->pools[i];
        if (group->seen[i].role == SPOT_SERVING && !group->seen[i].matches)
            group->seen[i].can_take_pods =
                group->seen[i].has_servers &&
                spot_check_nodes(&pool->api, spot_target_of(pool), pool->live, NULL).status ==
                    SPOT_OK;
    }
}

static bool take_steps(execution *work) {
    spot_group *group = work->group;
    spot_step last = {SPOT_STEP_NONE, -1, -1};
    int most_steps = MOST_STEPS_FOR_A_CHOICE * spot_choice_count(group->arguments);
    for (int taken = 0; taken < most_steps; taken++) {
        spot_result observed = spot_observe(group, SPOT_AFRESH);
        if (observed.status != SPOT_OK) return spot_fail_to(&group->op, "read", observed, NULL);
        if (!taken || last.action == SPOT_STEP_MARK) spot_choose(group);
        if (!spot_compare_pools(group)) return false;
        check_serving_pools(group);
        spot_step step = spot_next_step(spot_wants_of(group->wanted), group->seen, group->count);
        if (step.action == SPOT_STEP_NONE) return true;
        if (!execute(work, step)) return false;
        /* Spot's reads may lag behind its writes. */
        if (step.action == last.action && step.pool == last.pool)
            tf_sleep_until(tf_now() + TF_SECOND);
        last = step;
    }
    return tf_error(group->op.call, NULL, "The node group does not settle",
                    "After %d steps, the pools of the %s were still not as configured. Something "
                    "else may be changing them: stop that, and apply again.",
                    most_steps, spot_subject(&group->op));
}

bool spot_converge(bool *is_hopeless, spot_group *group) {
    execution work = {.group = group};
    bool has_converged = take_steps(&work);
    *is_hopeless = work.is_hopeless;
    const char *outcomes = spot_describe_outcomes(group);
    if (has_converged)
        spot_report_choice(group);
    else if (*outcomes)
        tf_add_to_error(group->op.call, outcomes + 1);
    return has_converged;
}
