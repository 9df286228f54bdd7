/* A group's create, refresh, update and delete. Each write is the same loop, in execute.c; they
 * differ in what reaches state when that fails. */
#include "api/cache/list_cache.h"
#include "api/spot/pools.h"
#include "engine/plan_marker.h"
#include "engine/plan_type.h"
#include "engine/pulumi.h"
#include "engine/wait.h"
#include "engine/write.h"
#include "features/pool/drain_setting.h"
#include "features/pool/node_health.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/callbacks.h"
#include "nodegroup/execute.h"
#include "nodegroup/fallback.h"
#include "nodegroup/key.h"
#include "nodegroup/marks.h"
#include "nodegroup/observe.h"
#include "nodegroup/replacement.h"
#include "nodegroup/state.h"

static bool begin(spot_group *group, const char *step, tf_millis timeout) {
    const tf_value *settings = tf_is_null(group->wanted) ? group->prior : group->wanted;
    group->step = step;
    spot_set_deadline(&group->op, spot_deadline(settings, step, timeout));
    return spot_connect(&group->op, group->prior);
}

/* After a failure, the deadline may have passed or the run been stopped. */
static bool take_last_look(spot_group *group) {
    spot_set_deadline(&group->op, tf_now() + 15 * TF_SECOND);
    group->op.api.ignore_cancel = true;
    return spot_observe(group, SPOT_AFRESH).status == SPOT_OK;
}

static bool claim_key(spot_group *group) {
    return (spot_claim_key_in_write(&group->op, spot_scoped_key(&group->op, group->wanted)) ||
            spot_refuse_shared_key(&group->op, group->wanted)) &&
           spot_check_group_key(group);
}

/* Deletes the pools of a failed first create, unless one may run pods. True if none is left. */
static bool undo_create(spot_group *group, bool is_hopeless) {
    for (int i = 0; i < group->count; i++)
        if (group->seen[i].has_servers &&
            !(is_hopeless && spot_was_made_by_this_run(&group->pools[i])))
            return false;
    for (int i = 0; i < group->count; i++) {
        spot_set_deadline(&group->pools[i], spot_delete_deadline(group->wanted));
        if (spot_try_delete(&group->pools[i], group->wanted).status != SPOT_OK) return false;
    }
    return true;
}

/* State that comes with an error is tainted, or under Pulumi lost, so a group that has a pool is
 * saved with warnings in place of its errors. */
static void save_unfinished(const tf_value **state, tf_call *call, const tf_call *attempt,
                            spot_group *group, bool is_reachable) {
    for (int i = 0; is_reachable && i < group->count; i++)
        if (group->seen[i].role == SPOT_STARTING) spot_set_role(&group->pools[i], SPOT_STARTING);
    for (const tf_diagnostic *each = attempt->diagnostics; each; each = each->next)
        tf_warning(call, NULL, each->summary,
                   "%s\n\nThe %s is saved as it stands, and is billed. The next apply carries on.",
                   each->detail, spot_subject(&group->op));
    *state = spot_group_state(group, group->arguments);
}

bool spot_create_group(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_forget_plan(call);
    spot_group group = spot_group_for(call, &tf_null, change->planned);
    if (!begin(&group, "create", SPOT_GROUP_CREATE_TIMEOUT) || !claim_key(&group)) return false;
    tf_call attempt = spot_trial_call(call);
    group.op.call = &attempt;
    bool is_hopeless;
    if (spot_converge(&is_hopeless, &group)) {
        *state = spot_group_state(&group, change->planned);
    } else {
        bool is_reachable = take_last_look(&group);
        if (group.count && !(is_reachable && undo_create(&group, is_hopeless))) {
            save_unfinished(state, call, &attempt, &group, is_reachable);
            return true;
        }
        if (group.count)
            tf_add_to_error(&attempt, "The pool was deleted again, and nothing is left.");
    }
    spot_pass_on(call, &attempt, true, NULL);
    return !call->failed;
}

/* The prior arguments, so that the next plan is an update too. The provider's own settings are
 * saved, since a destroy has only state to go by. */
static const tf_value *state_after_failure(spot_group *group) {
    const tf_value *stored = group->prior;
    for (size_t i = 0; i < group->wanted->count; i++)
        if (spot_is_own_setting(group->wanted->items[i].key))
            stored = tf_with(group->op.arena, stored, group->wanted->items[i].key,
                             group->wanted->items[i].value);
    if (!take_last_look(group) && !group->pools) return stored;
    const tf_value *live = spot_live_group_state(group, stored);
    return live ? live : stored;
}

bool spot_update_group(const tf_value **state, tf_call *call, const tf_change *change) {
    spot_forget_plan(call);
    if (!tf_is_unknown(tf_get(change->planned, "pools"))) {
        *state = change->planned;
        return true;
    }
    spot_group group = spot_group_for(call, change->prior, change->planned);
    spot_note_problem(call, NULL);
    if (!begin(&group, "update", SPOT_GROUP_UPDATE_TIMEOUT)) return false;
    if (spot_is_adopting(change->prior) && !claim_key(&group)) return false;
    bool is_hopeless;
    if (!spot_converge(&is_hopeless, &group)) {
        *state = state_after_failure(&group);
        if (group.count > 1 && !*spot_describe_outcomes(&group))
            tf_add_to_error(
                call, "The group keeps its old pool, and the new one is billed too. The next apply "
                      "carries on, or goes back, as the configuration then says.");
        return false;
    }
    spot_name_group(&group, tf_get(change->planned, "key")->text);
    *state = spot_group_state(&group, change->planned);
    return true;
}

bool spot_destroy_group(const tf_value **state, tf_call *call) {
    spot_group group = spot_group_for(call, *state, &tf_null);
    if (spot_protects(group.op.kind, *state)) return spot_fail_protected(&group.op);
    if (!spot_check_group_delete(&group.op, *state) ||
        !begin(&group, "delete", SPOT_GROUP_DELETE_TIMEOUT))
        return false;
    spot_op as_planned = group.op; /* An adopted group may yet change its name. */
    group.outlook = spot_outlook_for_delete(&as_planned, group.cloudspace);
    bool is_hopeless;
    if (!spot_converge(&is_hopeless, &group)) {
        if (group.pools) *state = spot_group_state(&group, *state);
        return false;
    }
    spot_set_action(&group.op, group.op.name, SPOT_GONE);
    spot_remove_plan_marker(&as_planned);
    *state = &tf_null;
    return true;
}

static void check_health(spot_group *group) {
    const char *problem = NULL;
    for (int i = 0; i < group->count; i++) {
        spot_op *pool = &group->pools[i];
        spot_role role = group->seen[i].role;
        if (role == SPOT_BEING_DELETED) continue;
        FOR_EACH_HOOK (feature, pool->kind, check_health)
            feature->check_health(pool, pool->live, &tf_null);
        if (role != SPOT_RETIRING) spot_check_usable_nodes(pool, pool->live);
        if (role == SPOT_SERVING && group->count == 1) problem = spot_problem_of(group, pool);
    }
    spot_note_problem(group->op.call, problem);
}

bool spot_read_group(const tf_value **state, tf_call *call) {
    spot_group group = spot_group_for(call, *state, *state);
    spot_op *op = &group.op;
    spot_note_refresh(op);
    if (!op->api.client) return spot_warn_not_refreshed(op);
    if (!spot_connect(op, *state)) return false;
    spot_result result = spot_observe(&group, SPOT_FROM_LISTS);
    /* With no pool, a group lasts as long as its cloudspace. */
    if (result.status == SPOT_OK && !group.count)
        result = group.key ? spot_get_shared(&op->api, spot_parents_of(op), group.cloudspace)
                           : spot_failure(op->arena, SPOT_NOT_FOUND, "its pool is gone");
    if (result.status == SPOT_NOT_FOUND) {
        spot_set_action(op, op->name, SPOT_GONE);
        *state = &tf_null;
        return true;
    }
    if (result.status != SPOT_OK) return spot_fail_to(op, "read", result, NULL);
    const tf_value *fresh = spot_live_group_state(&group, *state);
    if (!fresh) return false;
    *state = fresh;
    spot_note_pools(&group, fresh, SPOT_IN_STATE);
    check_health(&group);
    return true;
}
