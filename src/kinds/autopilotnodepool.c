#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_autopilotnodepool = {
    .type_name = "spot_autopilotnodepool",
    .noun = "Autopilot node pool",
    .doc = "A number of vCPUs, for which Spot picks the classes and the bids within a budget. It "
           "is ready once it holds them.",
    .api_kind = "AutopilotNodePool",
    .plural = "autopilotnodepools",
    SPOT_NODE_POOL(&spot_autopilot, &spot_servers_won),
};
