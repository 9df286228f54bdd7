/* A cloudspace's name may be given as `name` or as `cloudspace_name`. */
#include "engine/names.h"
#include "engine/pulumi.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "name", .type = TF_STRING, .flags = OPTIONAL | COMPUTED,
     .at_least_one_of = TF_NAMES("cloudspace_name"),
     .doc = "The cloudspace's name: lowercase letters, digits and hyphens, 63 at most. Changing it "
            "replaces the cloudspace."},
    {.name = "cloudspace_name", .type = TF_STRING, .flags = OPTIONAL | COMPUTED,
     .validate = spot_validate_label,
     .doc = "The same as `name`. Set either, or both alike. Changing it replaces the cloudspace."},
    {0},
};
// clang-format on

static bool validate(tf_call *call, const tf_value *config) {
    const tf_value *name = tf_get(config, "name"), *alias = tf_get(config, "cloudspace_name");
    if (!tf_text(name) || (!tf_is_null(alias) && spot_pulumi_made_up(call, name))) return true;
    if (tf_text(alias) && !tf_equal(name, alias))
        return tf_error(call, TF_AT("name"), "Conflicting names",
                        "name is \"%s\" but cloudspace_name is \"%s\". They are the same setting: "
                        "keep one.",
                        name->text, alias->text);
    return spot_validate_label(call, TF_AT("name"), name);
}

static void adjust_plan(spot_op *op, tf_change *change) {
    tf_arena *arena = op->arena;
    const tf_value *name = tf_get(change->config, "name");
    const tf_value *real = tf_get(change->config, "cloudspace_name");
    const char *given_as = tf_is_null(real) ? "name" : "cloudspace_name";
    if (tf_is_null(real)) real = name;
    /* ignore_changes = all can leave neither in the configuration. */
    if (tf_is_null(real)) real = tf_get(change->prior, "id");
    change->planned = tf_with(arena, change->planned, "cloudspace_name", real);
    change->planned = tf_with(arena, change->planned, "name", tf_is_null(name) ? real : name);
    if (!tf_is_null(change->prior) && !tf_equal(real, tf_get(change->prior, "id")))
        change->replace = tf_with(arena, change->replace, given_as, &tf_true);
}

const spot_feature spot_cloudspace_names = {
    .fields = fields,
    .validate = validate,
    .adjust_plan = adjust_plan,
};
