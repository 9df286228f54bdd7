#include "rollout/handover.h"

#include "api/spot/pools.h"

static const tf_value *switch_patch(tf_arena *arena, bool enabled) {
    return tf_with_path(arena, &tf_null, "spec.autoscaling.enabled", tf_bool(enabled));
}

spot_handover spot_hand_over_autoscaler(spot_writer *writer, const spot_target *from,
                                        spot_target to, const tf_value *bounds) {
    spot_api *api = &writer->api;
    api->ignore_cancel = true;
    api->deadline = tf_now() + 5 * TF_MINUTE;
    spot_result result =
        from ? spot_patch_until_taken(writer, *from, switch_patch(api->arena, false))
             : spot_success(&tf_null);
    if (result.status == SPOT_OK)
        result = spot_patch_until_taken(
            writer, to, tf_with_path(api->arena, &tf_null, "spec.autoscaling", bounds));
    if (result.status == SPOT_OK && !spot_autoscales(result.body))
        result = spot_failure(api->arena, SPOT_INVALID,
                              "it took the change, but the pool does not autoscale");
    if (result.status == SPOT_OK || !from) return (spot_handover){result, false};

    /* Either patch may have been carried out although it failed, so both are undone. */
    spot_guarded_patch(api, to, switch_patch(api->arena, false));
    return (spot_handover){
        result, spot_guarded_patch(api, *from, switch_patch(api->arena, true)).status != SPOT_OK};
}
