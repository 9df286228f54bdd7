#include "nodegroup/execute.h"

#include <time.h>

#include "api/spot/pools.h"
#include "engine/money.h"
#include "engine/patch.h"
#include "engine/record.h"
#include "engine/verify.h"
#include "engine/write.h"
#include "features/pool/drain.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/nodes.h"
#include "nodegroup/observe.h"
#include "nodegroup/pool_spec.h"
#include "nodegroup/rollout_settings.h"
#include "rollout/cordon.h"
#include "rollout/handover.h"
#include "tfplugin6/text.h"

/* A rollout takes 7 steps, and 3 for each further old pool. */
enum { MOST_STEPS = 60 };

typedef struct {
    spot_group *group;
    const char *grown_at;           /* When a serving pool was asked for more nodes, in RFC 3339. */
    const char *stopped_autoscaler; /* The name of the pool on which this call did that. */
    bool is_hopeless;
} execution;

/* The arguments that say how to drain, and for how long. A destroy has only its state. */
static const tf_value *settings_of(const spot_group *group) {
    return tf_is_null(group->wanted) ? group->prior : group->wanted;
}

static const tf_value *with_text(tf_arena *arena, const tf_value *object, const char *path,
                                 const char *text) {
    return tf_with_path(arena, object, path, tf_string(arena, text));
}

static const tf_value *with_marks(const spot_group *group, const tf_value *object, const char *role,
                                  const tf_value *trigger) {
    tf_arena *arena = group->op.arena;
    const char *key = tf_text(tf_get(group->wanted, "key"));
    object = with_text(arena, with_text(arena, object, SPOT_GROUP_PATH, key), SPOT_KEY_PATH, key);
    object = with_text(arena, object, SPOT_ROLE_PATH, role);
    return tf_is_empty(trigger) ? object : tf_with_path(arena, object, SPOT_TRIGGER_PATH, trigger);
}

static bool refuse_lost_annotations(spot_op *pool, const char *outcome) {
    return tf_error(pool->call, NULL, "Spot does not keep a pool's annotations",
                    "A node group records there which pools are its own, and the %s came back "
                    "without them. %s Use spot_spotnodepool or spot_ondemandnodepool instead.",
                    spot_subject(pool), outcome);
}

/* An adopted pool gets the configured trigger, so that adopting it never rotates its nodes. One
 * whose annotations were removed outside may have been in mid-drain, unless it is the only one. */
static bool mark(spot_group *group, spot_op *pool) {
    const tf_value *source = spot_is_adopting(group->prior) ? group->wanted : group->prior;
    bool may_be_cordoned = group->count > 1 || spot_has_role(pool->live, SPOT_RETIRING);
    const char *role = spot_role_name(may_be_cordoned ? SPOT_RETIRING : SPOT_SERVING);
    const tf_value *marked = spot_send_patch(
        pool, with_marks(group, &tf_null, role, tf_get(source, "rotation_trigger")));
    if (marked) pool->live = marked;
    return marked &&
           (spot_group_of(marked) ||
            refuse_lost_annotations(
                pool, "It is untouched: remove the group from state, and import the pool."));
}

spot_result spot_set_role(spot_op *pool, spot_role role) {
    spot_writer writer = spot_writer_for(pool);
    spot_result result = spot_patch_until_taken(
        &writer, spot_target_of(pool),
        with_text(pool->arena, &tf_null, SPOT_ROLE_PATH, spot_role_name(role)));
    if (result.status == SPOT_OK) pool->live = result.body;
    return result;
}

static bool change_role(spot_op *pool, spot_role role) {
    spot_result result = spot_set_role(pool, role);
    return result.status == SPOT_OK || spot_fail_to(pool, "update", result, NULL);
}

static void add_pool(spot_group *group, spot_op pool) {
    group->pools[group->count] = pool; /* spot_observe leaves room for one more. */
    group->seen[group->count++] = (spot_seen_pool){.role = spot_role_of(pool.live)};
}

static bool create(spot_group *group) {
    if (!spot_check_cluster_first(group)) return false;
    tf_arena *arena = group->op.arena;
    bool on_demand = tf_get(group->wanted, "on_demand")->truth;
    spot_op pool = spot_pool_op(group, on_demand, NULL);
    pool.name = spot_wanted_pool_name(group);
    spot_set_action(&pool, pool.name, SPOT_CREATED);
    const tf_value *object =
        with_marks(group, spot_new_object(&pool, spot_wanted_of_pool(group, &pool)),
                   tf_is_null(group->prior) ? SPOT_UNSAVED_ROLE : spot_role_name(SPOT_STARTING),
                   tf_get(group->wanted, "rotation_trigger"));
    object = tf_with_path(
        arena, object, "metadata.labels",
        TF_MAP_OF(arena, {pool.kind->parent.label, tf_string(arena, group->cloudspace)}));
    spot_writer writer = spot_writer_for(&pool);
    spot_result made = spot_create_exactly_once(&writer, spot_collection_of(&pool), object, true);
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
    return refuse_lost_annotations(
        &pool, is_deleted ? "It was deleted again."
                          : "It could not be deleted again: do that in Spot's console.");
}

static bool restore(spot_group *group, spot_op *pool) {
    spot_claim_unlabelled_nodes(group, pool);
    spot_result result = spot_servers_held(pool->live)
                             ? spot_uncordon_pool(&pool->api, spot_target_of(pool), pool->live)
                             : spot_success(&tf_null);
    return result.status == SPOT_OK ? change_role(pool, SPOT_STARTING)
                                    : spot_fail_to(pool, "uncordon the nodes of", result, NULL);
}

static bool brings_nodes(tf_arena *arena, const tf_value *before, const tf_value *after) {
    return spot_servers_wanted(after) > spot_servers_held(before) &&
           (spot_servers_wanted(after) > spot_servers_wanted(before) ||
            spot_is_under(spot_price_at(arena, before, "spec.bidPrice"),
                          spot_price_at(arena, after, "spec.bidPrice")));
}

static bool patch(execution *work, spot_op *pool, spot_seen_pool *seen) {
    spot_edit edit;
    if (!spot_edit_for_pool(&edit, work->group, pool)) return false;
    const char *began = tf_timestamp(pool->arena, time(NULL));
    const tf_value *before = pool->live, *unused = &tf_empty_map;
    const tf_value *after =
        spot_send_patch(pool, spot_merge_patch(pool->arena, pool->kind->fields, &edit));
    if (!after) return false;
    tf_change change = {edit.before, edit.after, edit.after, &tf_empty_map};
    bool is_stored = spot_verify_patch(&unused, pool, &change, &edit, &after);
    pool->live = after;
    if (brings_nodes(pool->arena, before, after)) {
        seen->was_grown = true;
        seen->can_take_pods = false;
        work->grown_at = began;
    }
    return is_stored;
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
    const tf_value *patch =
        with_text(pool->arena, &tf_null, SPOT_ROLE_PATH, spot_role_name(SPOT_RETIRING));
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
    case SPOT_STEP_MARK: return mark(group, pool);
    case SPOT_STEP_RESTORE: return restore(group, pool);
    case SPOT_STEP_PATCH: return patch(work, pool, seen);
    case SPOT_STEP_AWAIT_NODES: {
        /* The nodes that a growing pool already had are not this change's concern. */
        bool only_grows = group->count == 1 && seen->role == SPOT_SERVING;
        seen->can_take_pods = spot_await_group_nodes(&work->is_hopeless, group, pool,
                                                     only_grows ? work->grown_at : NULL);
        return seen->can_take_pods;
    }
    case SPOT_STEP_PROMOTE: return change_role(pool, SPOT_SERVING);
    case SPOT_STEP_HAND_OVER:
        return hand_over(group, pool, step.other < 0 ? NULL : &group->pools[step.other]);
    case SPOT_STEP_RETIRE: return retire(work, pool);
    case SPOT_STEP_DRAIN: seen->is_drained = drain(work, pool, step.other); return seen->is_drained;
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
    for (int taken = 0; taken < MOST_STEPS; taken++) {
        spot_result observed = spot_observe(group, SPOT_AFRESH);
        if (observed.status != SPOT_OK) return spot_fail_to(&group->op, "read", observed, NULL);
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
                    MOST_STEPS, spot_subject(&group->op));
}

bool spot_converge(bool *is_hopeless, spot_group *group) {
    execution work = {.group = group};
    bool has_converged = take_steps(&work);
    *is_hopeless = work.is_hopeless;
    return has_converged;
}
