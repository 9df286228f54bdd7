#include "features/feature_list.h"
#include "kinds/kinds.h"

const spot_kind spot_vmsshkey = {
    .type_name = "spot_vmsshkey",
    .noun = "SSH key",
    .doc = "A public key for logging in to virtual machines.",
    .api_kind = "VMSSHKey",
    .plural = "vmsshkeys",
    .features = FEATURES(&spot_chosen_name, &spot_ssh_key),
    .name_argument = "name",
};
