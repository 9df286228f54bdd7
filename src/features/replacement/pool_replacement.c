/* Refuses a plan that would delete a pool and then fail to make the next one. */
#include "features/replacement/pool_replacement.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"

const tf_value *spot_pools_beside_replacement(const spot_op *op, const tf_change *change) {
    const spot_parent *parent = &op->kind->parent;
    const char *name = tf_text(tf_get(change->planned, parent->attribute));
    return op->plan.replaces && name ? spot_pools_advisory(op, parent->plural, name) : &tf_null;
}

void spot_report_certain_refusal(spot_op *op, const char *attribute, const char *summary,
                                 const char *detail) {
    if (!op->plan.replaces) {
        spot_warn_of_risk(op, TF_AT(attribute), summary, "%s", detail);
        return;
    }
    tf_error(op->call, TF_AT(attribute), summary,
             "%s\n\nNothing was changed.%s Making the new pool would then fail. %s", detail,
             spot_nodes_at_stake(op), spot_how_to_destroy_despite_plan(op));
}

void spot_report_unchecked(spot_op *op, const char *what) {
    if (op->plan.replaces)
        spot_warn_of_risk(op, NULL, "The replacement could not be checked",
                          "%s, so Spot may refuse the new pool.%s", what, spot_nodes_at_stake(op));
}

static void check_parent_update(spot_op *op, const tf_change *change) {
    const spot_parent *parent = &op->kind->parent;
    const char *name = tf_text(tf_get(change->planned, parent->attribute));
    const char *attribute = spot_doubtful_update_of_parent(op, name);
    if (!attribute || !spot_deletes_children_first(op)) return;
    spot_report_certain_refusal(
        op, parent->attribute, "Apply these changes one at a time",
        tf_format(
            op->arena,
            "The same plan changes %s of the %s \"%s\", which Spot is likely to refuse. That "
            "update would run after this pool is deleted, and before its successor is made. Apply "
            "the two changes one at a time.",
            attribute, parent->noun, name));
}

/* No error, since a resource that the pool does not depend on may yet make that parent. */
static void check_new_parent(spot_op *op, const tf_change *change) {
    const spot_parent *parent = &op->kind->parent;
    const char *name = tf_text(spot_newly_planned(change, parent->attribute));
    if (name && spot_action_for(op, parent->plural, name) == SPOT_UNSEEN &&
        tf_is_null(spot_get_advisory(op, parent->plural, name)))
        spot_report_unchecked(
            op, tf_format(op->arena, "The %s \"%s\" could not be found", parent->noun, name));
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (!spot_is_unchecked_replacement(op)) return;
    check_parent_update(op, change);
    check_new_parent(op, change);
}

const spot_feature spot_pool_replacement = {.check_plan = check_plan};
