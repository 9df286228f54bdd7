/* A highly available control plane, which Spot may not let a live cluster gain or lose. */
#include "engine/pulumi.h"
#include "engine/record.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "hacontrol_plane", .type = TF_BOOL, .flags = DEFAULTED, .default_value = &tf_false,
     .api = "spec.HAControlPlane", .absent = &tf_false,
     .doc = "Whether the control plane is highly available.",
     .usage = "A new cloudspace gets `false`."},
    {0},
};
// clang-format on

/* The console sends this type too, and Spot has refused HA without it. */
static const tf_value *complete_object(spot_op *op, const tf_value *object) {
    if (!tf_dig(object, "spec.HAControlPlane")->truth) return object;
    return tf_with_path(op->arena, object, "spec.type", tf_string(op->arena, "hosted"));
}

static spot_refusal explain_refusal(spot_op *op, const tf_value *written, const char *message) {
    (void)message;
    if (spot_name_of(written) || tf_is_null(tf_dig(written, "spec.HAControlPlane")))
        return (spot_refusal){0};
    return (spot_refusal){
        .advice =
            tf_format(op->arena,
                      "Nothing was changed. If Spot does not let hacontrol_plane change on a live "
                      "cluster, set it back, or %s to destroy the cluster and make a new one.",
                      spot_how_to_replace(op))};
}

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *wanted = spot_newly_planned(change, "hacontrol_plane");
    bool in_place = op->plan.type == SPOT_PLAN_UPDATE;
    if (in_place && tf_is_present(wanted) &&
        wanted->truth != tf_get(change->prior, "hacontrol_plane")->truth)
        spot_note_doubtful_update(op, "hacontrol_plane");
}

const spot_feature spot_ha_control_plane = {
    .fields = fields,
    .complete_object = complete_object,
    .explain_refusal = explain_refusal,
    .check_plan = check_plan,
};
