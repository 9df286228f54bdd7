/* A pool of Kubernetes nodes belongs to a cloudspace. */
#include "engine/names.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = REQUIRED | REPLACE | LOOKUP_ARGUMENT,
     .api = "spec.cloudSpace", .validate = spot_validate_label, .doc = "The pool's cloudspace."},
    {0},
};
// clang-format on

const spot_feature spot_in_cloudspace = {.fields = fields};
