/* Whether a cloudspace can run GPU servers, and the check of a pool that needs that. */
#include "api/spot/catalogue.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/common/parent_settings.h"
#include "features/feature_list.h"
#include "features/replacement/pool_replacement.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "gpu_enabled", .type = TF_BOOL, .flags = DEFAULTED | REPLACE,
     .default_value = &tf_false, .api = "spec.gpuEnabled",
     .doc = "Whether the cloudspace supports GPU servers.", .usage = "A new one gets `false`."},
    {0},
};
// clang-format on

static void note_setting(spot_op *op, const tf_change *change) {
    spot_note_planned_setting(op, change, &fields[0]);
}

const spot_feature spot_gpu_support = {.fields = fields, .check_plan = note_setting};

static void check_pool(spot_op *op, const tf_change *change) {
    const char *name = tf_text(op->plan.replaces ? tf_get(change->planned, "server_class")
                                                 : spot_newly_planned(change, "server_class"));
    if (!name || op->plan.type == SPOT_PLAN_REPLACE_AGAIN ||
        !spot_class_has_gpus(spot_server_class_advisory(op, name)))
        return;
    spot_parent_setting enabled = spot_setting_of_parent(op, change, &fields[0]);
    if (enabled.name && !enabled.value->truth)
        spot_warn_of_risk(op, TF_AT("server_class"), "The cloudspace does not support GPUs",
                          "%s has GPUs, but the cloudspace \"%s\" does not have gpu_enabled, so "
                          "pods may not be able to use them. Setting it replaces the cloudspace.%s",
                          name, enabled.name, spot_nodes_at_stake(op));
}

const spot_feature spot_needs_gpu_support = {.check_plan = check_pool};
