#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_ondemandnodepool = {
    .type_name = "spot_ondemandnodepool",
    .noun = "on-demand node pool",
    .doc = "Kubernetes nodes at a fixed price, which Spot does not take back. It is ready once the "
           "wanted servers are reserved.",
    .api_kind = "OnDemandNodePool",
    .plural = "ondemandnodepools",
    SPOT_NODE_POOL(&spot_server_class, &spot_reservation, &spot_no_zero, &spot_on_demand_price,
                   &spot_max_cost, &spot_servers_won, &spot_needs_gpu_support),
    .forbids_import = spot_forbid_owned_pool,
    .ignored_in_data_source = (const char *const[]){"labels", "annotations", "taints", NULL},
};
