/* Autopilot makes spot pools of its own, which nothing else may manage. */
#include "api/spot/pools.h"
#include "features/feature_list.h"

bool spot_forbid_autopilot_child(tf_call *call, const tf_value *pool) {
    if (!spot_is_autopilot_child(pool)) return false;
    if (call)
        tf_error(call, NULL, "Autopilot manages this pool",
                 "An Autopilot pool made the spot node pool \"%s\", and will resize or delete it. "
                 "Import that pool instead, as a spot_autopilotnodepool.",
                 spot_name_of(pool));
    return true;
}
