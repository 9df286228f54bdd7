#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_autopilotnodepool = {
    .type_name = "spot_autopilotnodepool",
    .noun = "Autopilot node pool",
    .doc = "A number of vCPUs, for which Spot picks the classes and the bids within a budget. It "
           "is ready once it holds them.",
    .api_kind = "AutopilotNodePool",
    .plural = "autopilotnodepools",
    .features =
        FEATURES(&spot_generated_name, &spot_deletion_protection, &spot_follows_parent,
                 &spot_pool_key, &spot_key_check, &spot_node_loss, &spot_succession,
                 &spot_unfinished_rollout, &spot_lookup_by_key, &spot_in_cloudspace,
                 &spot_autopilot, &spot_current_cost, &spot_servers_won, &spot_shortfall,
                 &spot_node_metadata, &spot_wait_until_ready, &spot_node_readiness, &spot_rollback,
                 &spot_drain, &spot_pool_replacement, &spot_twin_pools, &spot_wait_out_upgrade),
    .parent = SPOT_CLOUDSPACE_PARENT,
};
