/* Refuses to destroy or replace an object. */
#include "engine/record.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "deletion_protection", .type = TF_BOOL, .flags = PROVIDER_ONLY | PROTECTS,
     .default_value = &tf_false, .doc = "Refuse to destroy or replace it. The default is `false`."},
    {0},
};
// clang-format on

/* -replace and a taint come with no prior state, so the record is asked. By the time that the
 * delete refused, whatever depends on this object would be gone. */
static void check_plan(spot_op *op, const tf_change *change) {
    if (op->plan.type == SPOT_PLAN_CREATE || op->plan.type == SPOT_PLAN_UPDATE) return;
    if (tf_is_null(change->prior)
            ? spot_protected_under(op, op->kind->plural, op->plan.replaces) != NULL
            : spot_protects(op->kind, change->prior))
        spot_fail_protected(op);
}

const spot_feature spot_deletion_protection = {.fields = fields, .check_plan = check_plan};
