#include <inttypes.h>

#include "kinds.h"
#include "market.h"
#include "rows.h"

static const spot_field fields[] = {
    POOL_NAME_ROW,
    CLOUDSPACE_NAME_ROW,
    SERVER_CLASS_ROW,
    COUNT_ROW(REQUIRED, NULL, "Number of servers."),
    NODE_METADATA_ROWS(SOURCE_SETTABLE),
    WAIT_ROW("the wanted servers are reserved"),
    STATUS_ROW("reserved_status", TF_STRING, "status.reservedStatus",
               "How the reservation stands."),
    STATUS_ROW("reserved_count", TF_NUMBER, "status.reservedCount", "Number of servers reserved."),
    {0},
};

static bool has_reserved_all(const tf_value *pool) {
    return spot_count_at(pool, "status.reservedCount") >= spot_count_at(pool, "spec.desired");
}

static void judge_wait(spot_op *op, const tf_value *pool) {
    if (!has_reserved_all(pool))
        tf_error(op->call, TF_AT("desired_server_count"), "The pool did not get its servers",
                 "When the wait ended, the %s had reserved %" PRId64 " of %" PRId64
                 ". Choose a class with more capacity, or allow more time under timeouts.",
                 spot_subject(op), spot_count_at(pool, "status.reservedCount"),
                 spot_count_at(pool, "spec.desired"));
}

const spot_kind spot_ondemandnodepool = {
    .type_name = "spot_ondemandnodepool",
    .noun = "on-demand node pool",
    .doc = "Kubernetes nodes at a fixed price, which Spot does not take back.",
    .api_kind = "OnDemandNodePool",
    .plural = "ondemandnodepools",
    .fields = fields,
    .parent = CLOUDSPACE_PARENT,
    .review = spot_review_server_class,
    .is_settled = has_reserved_all,
    .judge_wait = judge_wait,
};
