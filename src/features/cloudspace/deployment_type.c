/* The generation of Spot's platform that a cloudspace runs on. */
#include "engine/pulumi.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

static const char *const generations[] = {"gen1", "gen2", NULL};
static const tf_value gen2 = TF_STRING_CONSTANT("gen2");

// clang-format off
static const spot_field fields[] = {
    {.name = "deployment_type", .type = TF_STRING, .flags = DEFAULTED | REPLACE,
     .default_value = &gen2, .api = "spec.deploymentType", .one_of = generations,
     .doc = "Platform generation: `gen1` or `gen2`.",
     .usage = "A new cloudspace is `gen2`, and a `gen1` one cannot become that."},
    {0},
};
// clang-format on

static void check_plan(spot_op *op, const tf_change *change) {
    const char *wanted = tf_text(spot_newly_planned(change, "deployment_type"));
    if (tf_text_equal(wanted, "gen1") && tf_is_null(change->prior))
        tf_warning(op->call, TF_AT("deployment_type"), "gen1 is retired",
                   "Spot may refuse a new gen1 cloudspace. Remove deployment_type to get gen2.");
    if (tf_text_equal(wanted, "gen2") && tf_get(change->replace, "deployment_type")->truth)
        tf_error(op->call, TF_AT("deployment_type"), "A gen1 cloudspace cannot become gen2",
                 "The %s is gen1. Remove deployment_type to keep it as it is. For a new gen2 "
                 "cluster in its place, remove deployment_type and %s.",
                 spot_subject(op), spot_how_to_replace(op));
}

const spot_feature spot_deployment_type = {
    .fields = fields,
    .check_plan = check_plan,
};
