#include "engine/lifecycle.h"
#include "engine/patch.h"
#include "engine/plan_type.h"
#include "engine/pulumi.h"
#include "engine/state.h"
#include "engine/wait.h"

static void warn_only_recorded(spot_op *op, const spot_field *field, const tf_value *wanted) {
    if (field->default_value && tf_equal(field->default_value, wanted)) return;
    tf_warning(op->call, TF_AT(field->name), "Recorded, but not applied",
               "Spot does not report %s for the %s, and cannot change it in place. The value is "
               "only saved in state. To get a new %s with it, %s.",
               field->name, spot_subject(op), op->kind->noun, spot_how_to_replace(op));
}

/* Whether an immutable field that differs from state differs from the real object too, so that
 * nothing is destroyed on a guess. */
static bool forces_replacement(spot_op *op, const spot_field *field, const tf_change *change) {
    const tf_value *stored = tf_get(change->prior, field->name);
    const tf_value *wanted = tf_get(change->planned, field->name);
    if (spot_equivalent(op->arena, field, stored, wanted)) return false;

    /* State is in doubt if it may lack the value, or may hold only some provider's default for it.
     * A stored false is trusted, because Spot leaves a false out and so cannot confirm it. */
    bool may_lack = spot_state_may_lack(field, change->prior);
    bool may_be_a_default = field->flags & COMPUTED && field->type == TF_STRING;
    if (!may_lack && !may_be_a_default) return true;
    if (!op->api.client) return !may_lack;

    if (!spot_read_live(op, change->prior)) return false;
    const char *problem;
    const tf_value *live = spot_decode(&problem, op->arena, field, op->live);
    if (!live) return spot_fail_malformed(op, problem);
    bool is_unreported = tf_is_null(live) && field->flags & COMPUTED;
    if (!is_unreported) return !spot_equivalent(op->arena, field, live, wanted);
    warn_only_recorded(op, field, wanted);
    return false;
}

static void confirm_replacements(spot_op *op, tf_change *change) {
    for (const spot_field *each = op->kind->fields; each->name && !op->call->failed; each++)
        if (spot_is_argument(each) && tf_get(change->replace, each->name)->truth)
            change->replace = tf_with(op->arena, change->replace, each->name,
                                      tf_bool(forces_replacement(op, each, change)));
}

/* If this update sends no patch, the status attributes keep their prior values. If it sends one,
 * a status that is still empty becomes unknown, since Spot may fill it in the meantime. */
static void plan_statuses(spot_op *op, tf_change *change) {
    spot_edit edit = spot_edit_of(op, change);
    if (op->api.client && !spot_drop_fields_already_set(op, &edit)) return;
    bool writes = spot_edit_writes(op->arena, op->kind->fields, &edit);
    const tf_value *planned = change->planned;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (each->flags & (REQUIRED | OPTIONAL)) continue;
        const tf_value *prior = tf_get(change->prior, each->name);
        if (!writes)
            planned = tf_with(op->arena, planned, each->name, prior);
        else if (each->api && tf_is_empty(prior))
            planned = tf_with(op->arena, planned, each->name, &tf_unknown);
    }
    change->planned = tf_with(op->arena, planned, "last_updated",
                              writes ? &tf_unknown : tf_get(change->prior, "last_updated"));
}

bool spot_plan_has_write(const tf_change *change) {
    return tf_is_unknown(tf_get(change->planned, "last_updated"));
}

static void plan_new_state(spot_op *op, tf_change *change) {
    tf_millis write_timeout = spot_default_write_timeout(op, change->planned);
    spot_pulumi_fill_timeout(op, change, "create", write_timeout);
    spot_pulumi_fill_timeout(op, change, "update", write_timeout);
    spot_pulumi_fill_timeout(op, change, "delete", SPOT_DEFAULT_TIMEOUT);
    FOR_EACH_HOOK (feature, op->kind, adjust_plan) feature->adjust_plan(op, change);
    if (!tf_is_null(change->prior) && !tf_equal(change->prior, change->planned)) {
        confirm_replacements(op, change);
        if (!op->call->failed && !tf_change_replaces(change)) plan_statuses(op, change);
    }
    change->planned = spot_with_derived(op, change->planned);
}

bool spot_plan(tf_call *call, tf_change *change) {
    spot_op op = spot_op_for(call, change->prior);
    if (!tf_is_null(change->planned)) plan_new_state(&op, change);
    spot_find_plan_type(&op, change);
    if (!call->failed && op.kind->workflows && tf_is_null(change->prior))
        op.kind->workflows->plan_create(&op, change);
    FOR_EACH_HOOK (feature, op.kind, check_plan) {
        if (!call->failed) feature->check_plan(&op, change);
    }
    if (!call->failed) spot_record_plan(&op, change);
    return !call->failed;
}
