#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_spotnodepool = {
    .type_name = "spot_spotnodepool",
    .noun = "spot node pool",
    .doc = "Kubernetes nodes bought at auction. Winners pay the higher of the market price and the "
           "minimum bid, not their own bid. It is ready once it has won the wanted servers.",
    .api_kind = "SpotNodePool",
    .plural = "spotnodepools",
    .features = FEATURES(&spot_generated_name, &spot_deletion_protection, &spot_follows_parent,
                         &spot_pool_key, &spot_key_check, &spot_node_loss, &spot_succession,
                         &spot_unfinished_rollout, &spot_lookup_by_key, &spot_in_cloudspace,
                         &spot_server_class, &spot_bidding, &spot_bid_checks, &spot_server_count,
                         &spot_autoscaling, &spot_one_autoscaler, &spot_max_cost,
                         &spot_current_cost, &spot_shortfall, &spot_needs_gpu_support,
                         &spot_node_metadata, &spot_wait_until_ready, &spot_node_readiness,
                         &spot_rollback, &spot_drain, &spot_autopilot_children,
                         &spot_pool_replacement, &spot_twin_pools, &spot_wait_out_upgrade),
    .parent = SPOT_CLOUDSPACE_PARENT,
    .ignored_in_data_source = (const char *const[]){"labels", "annotations", "taints", NULL},
};
