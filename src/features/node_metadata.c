/* Labels, annotations and taints that Spot puts on a pool's nodes. */
#include "feature_list.h"

static const char *const effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute", NULL};

static const spot_field taint_fields[] = {
    {.name = "key",
     .type = TF_STRING,
     .flags = REQUIRED,
     .api = "key",
     .validate = tf_validate_not_empty,
     .doc = "The taint's key."},
    {.name = "value",
     .type = TF_STRING,
     .flags = OPTIONAL,
     .api = "value",
     .doc = "The taint's value."},
    {.name = "effect",
     .type = TF_STRING,
     .flags = REQUIRED,
     .api = "effect",
     .one_of = effects,
     .doc = "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."},
    {0},
};

// clang-format off
static const spot_field fields[] = {
    {.name = "labels", .type = TF_MAP, .element = TF_STRING, .flags = OPTIONAL,
     .api = "spec.customLabels", .doc = "Labels for the pool's nodes."},
    {.name = "annotations", .type = TF_MAP, .element = TF_STRING, .flags = OPTIONAL,
     .api = "spec.customAnnotations", .doc = "Annotations for the pool's nodes."},
    {.name = "taints", .type = TF_LIST, .fields = taint_fields, .flags = OPTIONAL,
     .api = "spec.customTaints", .doc = "Taints for the pool's nodes."},
    {0},
};
// clang-format on

const spot_feature spot_node_metadata = {.fields = fields};
