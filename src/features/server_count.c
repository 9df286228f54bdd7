/* A number of servers that may be left out. */
#include "feature_list.h"

static const tf_value one = TF_NUMBER_CONSTANT(1);

// clang-format off
static const spot_field fields[] = {
    {.name = "desired_server_count", .type = TF_NUMBER, .flags = DEFAULTED, .default_value = &one,
     .api = "spec.desired", .absent = &tf_zero, .validate = tf_validate_count,
     .doc = "Number of servers wanted.", .usage = "A new pool gets 1."},
    {0},
};
// clang-format on

const spot_feature spot_server_count = {.fields = fields};
