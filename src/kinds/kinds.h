#pragma once

#include "engine/operation.h"

/* Ends at NULL. */
extern const spot_kind *const spot_kinds[];

extern const spot_kind spot_cloudspace, spot_spotnodepool, spot_ondemandnodepool,
    spot_autopilotnodepool, spot_vmsshkey, spot_vmcloudspace, spot_vmpool;
