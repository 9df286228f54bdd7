/* A group's plan. Its values follow from the prior state and the configuration alone, since the CLI
 * repeats it in the apply. `pools` is unknown exactly when the apply has something to look at. */
#include "engine/plan_type.h"
#include "engine/pulumi.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/pool/drain_setting.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/callbacks.h"
#include "nodegroup/fallback.h"
#include "nodegroup/key.h"
#include "nodegroup/observe.h"
#include "nodegroup/pool_checks.h"
#include "nodegroup/replacement.h"
#include "nodegroup/state.h"
#include "nodegroup/warnings.h"
#include "tfplugin6/text.h"

static bool is_changed(const tf_change *change, const char *name) {
    return !tf_equal(tf_get(change->prior, name), tf_get(change->planned, name));
}

static bool cloudspace_goes(const spot_group *group) {
    spot_planned_action action = spot_action_for(&group->op, "cloudspaces", group->cloudspace);
    return action == SPOT_REPLACED || action == SPOT_DESTROYED || action == SPOT_CREATED;
}

/* A value that is not known replaces nothing, since it may turn out the same. */
static void plan_replacement(spot_group *group, tf_change *change) {
    spot_op *op = &group->op;
    bool moves = tf_is_unknown(tf_get(change->planned, "cloudspace_name"))
                     ? cloudspace_goes(group)
                     : is_changed(change, "cloudspace_name");
    bool is_renamed =
        tf_is_present(spot_newly_planned(change, "key")) && !spot_is_adopting(change->prior);
    change->replace =
        TF_MAP_OF(op->arena, {"cloudspace_name", tf_bool(moves)}, {"key", tf_bool(is_renamed)});
    spot_follows_parent.adjust_plan(op, change);
    if (!spot_servers_in(change->prior) || cloudspace_goes(group)) return;
    if (moves)
        spot_warn_of_risk(
            op, TF_AT("cloudspace_name"), "The group leaves its cloudspace",
            "This plan drains and deletes the %s, and makes a new group in another cloudspace.",
            spot_subject(op));
    else if (is_renamed)
        spot_refuse_group_replacement(op, "A new key");
}

/* After a removal that could not reach the cluster, setting force must not need the cluster either.
 */
static bool only_saves_force(const tf_change *change, const tf_value *pools) {
    return tf_dig(change->planned, "rollout.force")->truth &&
           !tf_dig(change->prior, "rollout.force")->truth && pools->count == 1 &&
           tf_text_equal(tf_text(tf_get(pools->items[0].value, "role")),
                         spot_role_name(SPOT_RETIRING));
}

/* Pulumi saves nothing of an update that failed, and does not refresh, so only Spot knows. */
static bool has_unrecorded_work(spot_group *group, const tf_change *change) {
    spot_op *op = &group->op;
    if (spot_refreshes_before_plan(op) || !op->api.client || !spot_connect(op, group->prior))
        return false;
    spot_result observed = spot_observe(group, SPOT_FROM_LISTS);
    if (observed.status != SPOT_OK) return spot_fail_to(op, "read", observed, NULL);
    group->problem = NULL;
    spot_choose(group);
    return !only_saves_force(change, tf_get(spot_group_state(group, change->prior), "pools")) &&
           spot_compare_pools(group) &&
           spot_next_step(spot_wants_of(group->wanted), group->seen, group->count).action !=
               SPOT_STEP_NONE;
}

static bool has_work(spot_group *group, const tf_change *change) {
    if (spot_choice_count(change->planned) > 1) group->problem = spot_noted_problem(group->op.call);
    for (const spot_field *each = group->op.kind->fields; each->name; each++)
        if (each->flags & (REQUIRED | OPTIONAL) && !spot_is_own_setting(each->name) &&
            is_changed(change, each->name))
            return true;
    if (tf_change_replaces(change)) return true;
    return spot_is_settled(change->prior)
               ? has_unrecorded_work(group, change) || group->problem
               : !only_saves_force(change, tf_get(change->prior, "pools"));
}

static void plan_values(spot_group *group, tf_change *change) {
    spot_op *op = &group->op;
    spot_pulumi_fill_timeout(op, change, "create", SPOT_GROUP_CREATE_TIMEOUT);
    spot_pulumi_fill_timeout(op, change, "update", SPOT_GROUP_UPDATE_TIMEOUT);
    spot_pulumi_fill_timeout(op, change, "delete", SPOT_GROUP_DELETE_TIMEOUT);
    if (!tf_is_null(change->prior)) plan_replacement(group, change);
    bool works = tf_is_null(change->prior) || has_work(group, change);
    const tf_value *planned = tf_with(op->arena, change->planned, "pools",
                                      works ? &tf_unknown : tf_get(change->prior, "pools"));
    planned = tf_with(
        op->arena, planned, "max_hourly_cost",
        works ? spot_planned_cost(op->arena, planned) : tf_get(change->prior, "max_hourly_cost"));
    if (spot_is_adopting(change->prior))
        planned = tf_with(op->arena, tf_with(op->arena, planned, "id", &tf_unknown), "namespace",
                          &tf_unknown);
    change->planned = planned;
}

static bool check_key(spot_group *group, const tf_change *change) {
    spot_op *op = &group->op;
    const char *scoped = spot_scoped_key(op, change->planned);
    bool is_new = op->plan.type == SPOT_PLAN_CREATE;
    /* A replacement claims the key in its second plan. */
    if (!tf_change_replaces(change) &&
        !spot_claim_key_in_plan(op, scoped, is_new ? NULL : op->name))
        return spot_refuse_shared_key(op, change->planned);
    if (!spot_check_forced_replacement(op)) return false;

    bool is_adopting = spot_is_adopting(change->prior) && !op->plan.replaces;
    spot_group next = is_adopting ? *group : spot_group_for(op->call, &tf_null, change->planned);
    if (!scoped || !op->api.client || cloudspace_goes(&next)) return true;
    if (!is_new && !is_adopting && op->plan.type != SPOT_PLAN_REPLACE) return true;
    return spot_connect(&next.op, change->prior) && spot_check_group_key(&next);
}

static void check_plan(spot_group *group, const tf_change *change) {
    spot_op *op = &group->op;
    spot_deletion_protection.check_plan(op, change);
    if (!tf_is_null(change->prior)) spot_pass_outlook_on(op, change, true);
    if (op->call->failed || tf_is_null(change->planned) || !check_key(group, change)) return;
    if (op->plan.type == SPOT_PLAN_UPDATE) spot_point_out_saving(group, change);
    if (!tf_is_unknown(tf_get(change->planned, "pools")) ||
        op->plan.type == SPOT_PLAN_REPLACE_AGAIN)
        return;
    if (spot_wants_of(change->planned).pool) spot_check_as_pools(group, change);
    if (op->plan.type == SPOT_PLAN_UPDATE && !op->call->failed) spot_describe_update(group, change);
}

bool spot_plan_group(tf_call *call, tf_change *change) {
    spot_group group = spot_group_for(call, change->prior, change->planned);
    if (!tf_is_null(change->planned)) plan_values(&group, change);
    spot_find_plan_type(&group.op, change);
    if (!call->failed) check_plan(&group, change);
    if (call->failed) return false;
    spot_record_plan(&group.op, change);
    spot_note_group_plan(&group.op, change);
    spot_note_pools(&group, change->prior,
                    group.op.plan.type == SPOT_PLAN_UPDATE ? SPOT_KEPT : SPOT_DESTROYED);
    return true;
}
