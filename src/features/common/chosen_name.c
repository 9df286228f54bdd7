/* A name that the user chooses. */
#include "engine/names.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "name", .type = TF_STRING, .flags = REQUIRED | REPLACE, .api = "metadata.name",
     .validate = spot_validate_label,
     .doc = "Its name: lowercase letters, digits and hyphens, 63 at most."},
    {0},
};
// clang-format on

const spot_feature spot_chosen_name = {.fields = fields};
