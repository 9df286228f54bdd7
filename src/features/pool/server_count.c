/* A number of servers that may be left out. */
#include "features/feature_list.h"

static const tf_value one = TF_NUMBER_CONSTANT(1);

// clang-format off
static const spot_field fields[] = {
    {.name = "desired_server_count", .type = TF_NUMBER, .flags = DEFAULTED, .default_value = &one,
     .api = "spec.desired", .absent = &tf_zero, .validate = tf_validate_count,
     .doc = "Number of servers wanted.", 
     .usage = "A new pool gets 1, or with `key` the count of the pool that it replaces."},
    {0},
};
// clang-format on

/* A default of 1 would shrink a pool in a rollout. What it replaces is known only at apply. */
static void adjust_plan(spot_op *op, tf_change *change) {
    if (tf_is_null(change->prior) && tf_is_null(tf_get(change->config, "desired_server_count")) &&
        !tf_is_null(tf_get(change->config, "key")))
        change->planned = tf_with(op->arena, change->planned, "desired_server_count", &tf_unknown);
}

const spot_feature spot_server_count = {.fields = fields, .adjust_plan = adjust_plan};
