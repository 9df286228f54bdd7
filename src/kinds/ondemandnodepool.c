#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_ondemandnodepool = {
    .type_name = "spot_ondemandnodepool",
    .noun = "on-demand node pool",
    .doc = "Kubernetes nodes at a fixed price, which Spot does not take back. It is ready once the "
           "wanted servers are reserved.",
    .api_kind = "OnDemandNodePool",
    .plural = "ondemandnodepools",
    .features =
        FEATURES(&spot_generated_name, &spot_deletion_protection, &spot_follows_parent,
                 &spot_pool_key, &spot_key_check, &spot_node_loss, &spot_succession,
                 &spot_unfinished_rollout, &spot_lookup_by_key, &spot_in_cloudspace,
                 &spot_server_class, &spot_reservation, &spot_on_demand_price, &spot_max_cost,
                 &spot_current_cost, &spot_servers_won, &spot_shortfall, &spot_needs_gpu_support,
                 &spot_node_metadata, &spot_wait_until_ready, &spot_node_readiness, &spot_rollback,
                 &spot_drain, &spot_pool_replacement, &spot_twin_pools, &spot_wait_out_upgrade),
    .parent = SPOT_CLOUDSPACE_PARENT,
    .ignored_in_data_source = (const char *const[]){"labels", "annotations", "taints", NULL},
};
