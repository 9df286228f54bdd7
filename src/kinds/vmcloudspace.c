#include "engine/names.h"
#include "features/feature_list.h"
#include "kinds/kinds.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "ssh_key_name", .type = TF_STRING, .flags = REQUIRED | REPLACE,
     .api = "spec.vmSshKeyRef.name", .reference = "spec.vmSshKeyRef",
     .validate = spot_validate_label, .doc = "The `spot_vmsshkey` that its machines accept."},
    STATUS_FIELD("phase", TF_STRING, "status.phase", "Spot's phase for it, such as `Ready`."),
    STATUS_FIELD("health", TF_STRING, "status.health", "Spot's view of its health."),
    {0},
};
// clang-format on

const spot_kind spot_vmcloudspace = {
    .type_name = "spot_vmcloudspace",
    .noun = "VM cloudspace",
    .doc = "A group of virtual machines in one region, with one SSH key.",
    .api_kind = "VMCloudSpace",
    .plural = "vmcloudspaces",
    .fields = fields,
    .features = FEATURES(&spot_chosen_name, &spot_deletion_protection, &spot_region, &spot_webhook,
                         &spot_cloudspace_health, &spot_cloudspace_loss),
    .explain_name_conflict = spot_list_pools_to_adopt,
    .name_argument = "name",
    .parent = {.attribute = "ssh_key_name", .plural = "vmsshkeys", .noun = "SSH key"},
};
