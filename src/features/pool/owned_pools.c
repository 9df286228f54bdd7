/* Autopilot and node groups make pools of their own, which nothing else may manage. */
#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "features/feature_list.h"

bool spot_forbid_owned_pool(tf_call *call, const tf_value *pool) {
    if (call && spot_is_autopilot_child(pool))
        tf_error(call, NULL, "Autopilot manages this pool",
                 "An Autopilot pool made the spot node pool \"%s\", and will resize or delete it. "
                 "Import that pool instead, as a spot_autopilotnodepool.",
                 spot_name_of(pool));
    else if (call && spot_group_of(pool))
        tf_error(
            call, NULL, "A node group manages this pool",
            "The pool \"%s\" belongs to the node group \"%s\", which will resize or delete it. "
            "Import it as a spot_nodegroup.",
            spot_name_of(pool), spot_group_of(pool));
    return spot_is_autopilot_child(pool) || spot_group_of(pool);
}

bool spot_check_no_group_has_key(spot_op *op, const tf_value *holders) {
    for (size_t i = 0; i < holders->count; i++) {
        const tf_value *pool = holders->items[i].value;
        if (spot_group_of(pool))
            return tf_error(
                op->call, TF_AT("key"), "A node group has this key",
                "The node group \"%s\" owns the pool \"%s\", and a key is unique among a "
                "cloudspace's pools and groups. Choose another key. %s",
                spot_group_of(pool), spot_name_of(pool), spot_how_to_destroy_despite_plan(op));
    }
    return true;
}
