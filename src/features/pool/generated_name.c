/* Spot wants a pool's name to be a UUID, so users cannot choose it. */
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "name", .type = TF_STRING, .flags = STABLE,
     .doc = "The pool's name, a UUID that the provider chooses."},
    {0},
};
// clang-format on

const spot_feature spot_generated_name = {.fields = fields};
