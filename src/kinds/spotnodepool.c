#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_spotnodepool = {
    .type_name = "spot_spotnodepool",
    .noun = "spot node pool",
    .doc = "Kubernetes nodes bought at auction. Winners pay the higher of the market price and the "
           "minimum bid, not their own bid. It is ready once it has won the wanted servers.",
    .api_kind = "SpotNodePool",
    .plural = "spotnodepools",
    SPOT_NODE_POOL(&spot_server_class, &spot_bidding, &spot_bid_checks, &spot_server_count,
                   &spot_no_zero, &spot_autoscaling, &spot_one_autoscaler, &spot_max_cost,
                   &spot_needs_gpu_support),
    .forbids_import = spot_forbid_owned_pool,
    .ignored_in_data_source = (const char *const[]){"labels", "annotations", "taints", NULL},
};
