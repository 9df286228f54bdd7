#include "feature_list.h"
#include "kinds.h"

const spot_kind spot_autopilotnodepool = {
    .type_name = "spot_autopilotnodepool",
    .noun = "Autopilot node pool",
    .doc = "A number of vCPUs, for which Spot picks the classes and the bids within a budget.",
    .api_kind = "AutopilotNodePool",
    .plural = "autopilotnodepools",
    .features =
        FEATURES(&spot_generated_name, &spot_in_cloudspace, &spot_autopilot, &spot_node_metadata),
    .parent = SPOT_CLOUDSPACE_PARENT,
};
