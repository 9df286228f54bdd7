/* Pools go when their cloudspace does, so they are replaced with it. A pool that refers to the
 * cloudspace's id is replaced anyway, since that becomes unknown. This covers those that name it.
 */
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"

static void adjust_plan(spot_op *op, tf_change *change) {
    const spot_parent *parent = &op->kind->parent;
    const tf_value *name = tf_get(change->planned, parent->attribute);
    if (!tf_text(name) || !tf_equal(name, tf_get(change->prior, parent->attribute))) return;
    bool is_unordered = spot_await_parent_plan(op, name->text);
    spot_planned_action action = spot_action_for(op, parent->plural, name->text);
    if (action == SPOT_DESTROYED && spot_protected_under(op, op->kind->plural, op->name))
        tf_error(op->call, NULL, "Deletion protection is on",
                 "This plan destroys the %s \"%s\", and the protected %s would go with it. Keep "
                 "the %s, or set the pool's deletion_protection to false and apply first.",
                 parent->noun, name->text, spot_subject(op), parent->noun);
    else if (action == SPOT_DESTROYED)
        spot_warn_of_risk(
            op, TF_AT(parent->attribute), "The pool goes with its cloudspace",
            "This plan keeps the %s, but destroys its %s \"%s\". Spot will delete the pool too.",
            spot_subject(op), parent->noun, name->text);
    if (action != SPOT_REPLACED) return;

    /* The CLI replaces only for an attribute that changes, and the parent's name stays the same. */
    change->planned = tf_with(op->arena, change->planned, "id", &tf_unknown);
    change->replace = tf_with(op->arena, change->replace, "id", &tf_true);
    spot_warn_of_risk(
        op, TF_AT(parent->attribute),
        is_unordered ? "Nothing orders this pool after its cloudspace"
                     : "The pool is replaced with its cloudspace",
        "The %s \"%s\" is being replaced, and so is this pool. %s the new pool may be made in the "
        "old %s, and be deleted with it. Set %s to that resource's id.",
        parent->noun, name->text,
        is_unordered ? "It has no dependency on that resource, so"
                     : "If it has no dependency on that resource,",
        parent->noun, parent->attribute);
}

const spot_feature spot_follows_parent = {.adjust_plan = adjust_plan};
