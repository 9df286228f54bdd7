/* Servers at a fixed price: their number, and the wait for Spot to reserve them. */
#include <inttypes.h>

#include "features/feature_list.h"
#include "features/pool/shortfall.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "desired_server_count", .type = TF_NUMBER, .flags = REQUIRED, .api = "spec.desired",
     .absent = &tf_zero, .validate = tf_validate_count, .doc = "Number of servers wanted."},
    STATUS_FIELD("reserved_status", TF_STRING, "status.reservedStatus",
                 "How the reservation stands."),
    STATUS_FIELD("reserved_count", TF_NUMBER, "status.reservedCount",
                 "Number of servers reserved."),
    {0},
};
// clang-format on

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    (void)change;
    if (!spot_check_server_cap(op, pool)) return NULL;
    int64_t reserved = spot_count_at(pool, "status.reservedCount");
    int64_t wanted = spot_count_at(pool, "spec.desired");
    if (reserved == wanted) return NULL;
    return tf_format(op->arena, "had reserved %" PRId64 " of %" PRId64, reserved, wanted);
}

static void report_wait_result(spot_op *op, const tf_value *pool, const char *how_far) {
    tf_error(op->call, TF_AT("desired_server_count"), "The pool did not get its servers",
             "When the wait ended, the %s %s. %s Choose a class with more capacity, or allow more "
             "time under timeouts.",
             spot_subject(op), how_far, spot_quote_status(op, pool));
}

const spot_feature spot_reservation = {
    .fields = fields,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
