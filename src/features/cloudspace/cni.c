/* A cloudspace's network plugin. */
#include "features/feature_list.h"

static const char *const plugins[] = {"calico", "cilium", "byocni", NULL};
static const tf_value calico = TF_STRING_CONSTANT("calico");

// clang-format off
static const spot_field fields[] = {
    {.name = "cni", .type = TF_STRING, .flags = DEFAULTED | REPLACE, .default_value = &calico,
     .api = "spec.cni", .one_of = plugins,
     .doc = "Network plugin: `calico`, `cilium` or `byocni`.",
     .usage = "A new cloudspace gets `calico`."},
    {0},
};
// clang-format on

const spot_feature spot_cni = {.fields = fields};
