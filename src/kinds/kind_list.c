#include "kinds/kinds.h"

const spot_kind *const spot_kinds[] = {
    &spot_cloudspace, &spot_spotnodepool, &spot_ondemandnodepool, &spot_autopilotnodepool,
    &spot_vmsshkey,   &spot_vmcloudspace, &spot_vmpool,           NULL,
};
