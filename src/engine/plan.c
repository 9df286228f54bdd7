#include <stdatomic.h>

#include "lifecycle.h"
#include "patch.h"
#include "wait.h"

static atomic_bool for_pulumi;

void spot_plan_for_pulumi(bool is_pulumi) { atomic_store(&for_pulumi, is_pulumi); }

/* Bridge 3.120 fails on a result whose timeouts hold a null, after the object is made, and forgets
 * the object. Terraform would refuse a plan that fills them. */
static void fill_timeouts_for_pulumi(tf_arena *arena, tf_change *change) {
    const tf_value *given = tf_get(change->planned, "timeouts");
    for (size_t i = 0; i < given->count && atomic_load(&for_pulumi); i++)
        if (tf_is_null(given->items[i].value))
            change->planned = tf_with_path(
                arena, change->planned, tf_format(arena, "timeouts.%s", given->items[i].key),
                tf_string(arena, tf_format(arena, "%dm", (int)(SPOT_USUAL_TIMEOUT / TF_MINUTE))));
}

static bool is_replaced(const tf_change *change) {
    for (size_t i = 0; i < change->replace->count; i++)
        if (change->replace->items[i].value->truth) return true;
    return false;
}

/* Nothing is destroyed on a guess. What state lacks is read from the API, and so is a defaulted
 * string, which state may hold only as some provider's default. A false is exempt: Spot may leave
 * it out. */
static bool really_changes(spot_op *op, const spot_field *field, const tf_change *change) {
    const tf_value *before = tf_get(change->prior, field->name);
    const tf_value *after = tf_get(change->planned, field->name);
    if (spot_equivalent(op->arena, field, before, after)) return false;
    bool lacking = spot_state_may_lack(field, change->prior);
    if (!lacking && !(field->flags & COMPUTED && field->type == TF_STRING)) return true;
    if (!op->api.client) return !lacking;
    if (!spot_read_live(op, change->prior)) return false;

    const char *problem;
    const tf_value *live = spot_decode(&problem, op->arena, field, op->live);
    if (!live) return spot_fail_malformed(op, problem);
    if (!tf_is_null(live) || !(field->flags & COMPUTED))
        return !spot_equivalent(op->arena, field, live, after);
    if (!field->default_value || !tf_equal(field->default_value, after))
        tf_warning(
            op->call, TF_AT(field->name), "Recorded, but not applied",
            "Spot does not report %s for the %s, and cannot change it in place. The value is "
            "only saved in state. To get a new %s with it, apply with -replace.",
            field->name, spot_subject(op), op->kind->noun);
    return false;
}

static void confirm_replacements(spot_op *op, tf_change *change) {
    for (const spot_field *each = op->kind->fields; each->name && !op->call->failed; each++)
        if (spot_is_argument(each) && tf_get(change->replace, each->name)->truth)
            change->replace = tf_with(op->arena, change->replace, each->name,
                                      tf_bool(really_changes(op, each, change)));
}

/* With no write, no status moves. With one, even a stable status may get its first value. */
static void plan_statuses(spot_op *op, tf_change *change) {
    spot_edit edit = spot_edit_of(op, change);
    if (op->api.client && !spot_drop_settled_rows(op, &edit)) return;
    bool writes = spot_edit_writes(op->arena, op->kind->fields, &edit);
    const tf_value *planned = change->planned;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (each->flags & (REQUIRED | OPTIONAL | SOURCE_ONLY)) continue;
        const tf_value *prior = tf_get(change->prior, each->name);
        if (!writes)
            planned = tf_with(op->arena, planned, each->name, prior);
        else if (each->api && tf_is_empty(prior))
            planned = tf_with(op->arena, planned, each->name, &tf_unknown);
    }
    change->planned = tf_with(op->arena, planned, "last_updated",
                              writes ? &tf_unknown : tf_get(change->prior, "last_updated"));
}

bool spot_may_destroy(spot_op *op, const tf_value *state) {
    return !tf_get(state, "deletion_protection")->truth ||
           tf_error(op->call, NULL, "Deletion protection is on",
                    "The %s has deletion_protection = true, so it cannot be destroyed or replaced. "
                    "To allow that, set it to false and apply first. (If it is tainted, untaint it "
                    "before that apply.)",
                    spot_subject(op));
}

bool spot_plan(tf_call *call, tf_change *change) {
    spot_op op = spot_op_for(call, change->prior);
    const spot_kind *kind = op.kind;
    bool destroys = tf_is_null(change->planned);
    fill_timeouts_for_pulumi(op.arena, change);
    if (!destroys && kind->plan) kind->plan(op.arena, change);
    if (!destroys && !tf_is_null(change->prior) && !tf_equal(change->prior, change->planned)) {
        confirm_replacements(&op, change);
        if (!call->failed && !is_replaced(change)) plan_statuses(&op, change);
    }
    if (!destroys && kind->derive) change->planned = kind->derive(op.arena, change->planned);
    if (destroys || is_replaced(change)) spot_may_destroy(&op, change->prior);
    if (!call->failed && kind->review) kind->review(&op, change);
    return !call->failed;
}
