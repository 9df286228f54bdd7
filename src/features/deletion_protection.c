/* Refuses to destroy or replace an object. */
#include "feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "deletion_protection", .type = TF_BOOL, .flags = PROVIDER_ONLY,
     .default_value = &tf_false, .doc = "Refuse to destroy or replace it. The default is `false`."},
    {0},
};
// clang-format on

static bool may_destroy(spot_op *op, const tf_value *state) {
    return !tf_get(state, "deletion_protection")->truth ||
           tf_error(op->call, NULL, "Deletion protection is on",
                    "The %s has deletion_protection = true, so it cannot be destroyed or replaced. "
                    "To allow that, set it to false and apply first. (If it is tainted, untaint it "
                    "before that apply.)",
                    spot_subject(op));
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (tf_is_null(change->planned) || tf_change_replaces(change)) may_destroy(op, change->prior);
}

const spot_feature spot_deletion_protection = {
    .fields = fields,
    .check_plan = check_plan,
    .before_delete = may_destroy,
};
