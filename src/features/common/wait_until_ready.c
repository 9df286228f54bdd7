/* Turns on a wait after each write. The kind's other features say what ready means. */
#include "engine/wait.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "wait_until_ready", .type = TF_BOOL, .flags = PROVIDER_ONLY,
     .default_value = &tf_false,
     .doc = "After a create or a change, wait until it is ready. The default is `false`."},
    {0},
};
// clang-format on

static tf_millis wants_wait(const tf_value *planned) {
    return tf_get(planned, "wait_until_ready")->truth ? SPOT_DEFAULT_TIMEOUT : 0;
}

const spot_feature spot_wait_until_ready = {
    .fields = fields,
    .wants_wait = wants_wait,
};
