/* Whether a cloudspace can run GPU servers. */
#include "feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "gpu_enabled", .type = TF_BOOL, .flags = DEFAULTED | REPLACE,
     .default_value = &tf_false, .api = "spec.gpuEnabled",
     .doc = "Whether the cloudspace supports GPU servers.", .usage = "A new one gets `false`."},
    {0},
};
// clang-format on

const spot_feature spot_gpu_support = {.fields = fields};
