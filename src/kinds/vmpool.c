#include "engine/names.h"
#include "features/feature_list.h"
#include "kinds/kinds.h"

static const char *const pool_types[] = {"spot", "ondemand", NULL};
static const tf_value auctioned = TF_STRING_CONSTANT("spot");
static const tf_value ubuntu = TF_STRING_CONSTANT("ubuntu24.04");

// clang-format off
static const spot_field fields[] = {
    {.name = "vmcloudspace_name", .type = TF_STRING,
     .flags = REQUIRED | REPLACE | LOOKUP_ARGUMENT,
     .api = "spec.vmCloudSpace", .reference = "spec.vmCloudSpaceRef",
     .validate = spot_validate_label, .doc = "The pool's VM cloudspace."},
    {.name = "pool_type", .type = TF_STRING, .flags = DEFAULTED | REPLACE,
     .default_value = &auctioned, .api = "spec.poolType", .one_of = pool_types,
     .doc = "`spot` or `ondemand`.", .usage = "A new pool gets `spot`."},
    {.name = "image", .type = TF_STRING, .flags = DEFAULTED | REPLACE, .default_value = &ubuntu,
     .api = "spec.vmImage", .validate = tf_validate_not_empty,
     .doc = "Operating system image.", .usage = "A new pool gets `ubuntu24.04`."},
    {0},
};
// clang-format on

const spot_kind spot_vmpool = {
    .type_name = "spot_vmpool",
    .noun = "VM pool",
    .doc = "Virtual machines of one class. It is ready once each machine has an address.",
    .api_kind = "VMPool",
    .plural = "vmpools",
    .fields = fields,
    SPOT_POOL(&spot_server_class, &spot_bidding, &spot_bid_checks, &spot_server_count,
              &spot_no_zero, &spot_on_demand_price, &spot_max_cost, &spot_user_data,
              &spot_vm_servers),
    .parent = {.attribute = "vmcloudspace_name",
               .plural = "vmcloudspaces",
               .noun = "VM cloudspace",
               .entries = "status.assignedServers",
               .entry_owner = "nodePoolName"},
};
