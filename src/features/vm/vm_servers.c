/* A VM pool's machines, and the wait for their addresses. */
#include <inttypes.h>

#include "api/wording.h"
#include "features/feature_list.h"

static const spot_field server_fields[] = {
    STATUS_FIELD("name", TF_STRING, "serverName", "The machine's name."),
    STATUS_FIELD("ip_address", TF_STRING, "ipAddress", "Its address; empty until it has one."),
    STATUS_FIELD("state", TF_STRING, "state", "Spot's state for it."),
    {0},
};

// clang-format off
static const spot_field fields[] = {
    {.name = "servers", .type = TF_LIST, .fields = server_fields, .flags = STABLE,
     .api = SPOT_FROM_PARENT, .doc = "The pool's machines."},
    {0},
};
// clang-format on

/* Unknown addresses would replace what depends on them, so a complete list stays known. */
static void adjust_plan(spot_op *op, tf_change *change) {
    const tf_value *servers = tf_get(change->prior, "servers");
    bool stays = tf_equal(tf_get(change->planned, "desired_server_count"),
                          tf_integer(op->arena, (int64_t)servers->count));
    for (size_t i = 0; i < servers->count; i++)
        stays &= !tf_is_empty(tf_get(servers->items[i].value, "ip_address"));
    if (!stays && !tf_equal(change->prior, change->planned))
        change->planned = tf_with(op->arena, change->planned, "servers", &tf_unknown);
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    (void)change;
    const tf_value *servers = tf_get(pool, SPOT_FROM_PARENT);
    int64_t reachable = 0, wanted = spot_count_at(pool, "spec.desired");
    for (size_t i = 0; i < servers->count; i++)
        reachable += !tf_is_empty(tf_get(servers->items[i].value, "ipAddress"));
    /* After the pool shrinks, the list still has the machines that are going. */
    if (reachable == wanted && (int64_t)servers->count == wanted) return NULL;
    if ((int64_t)servers->count > wanted)
        return tf_format(op->arena, "still listed %s, not %" PRId64,
                         spot_counted(op->arena, (int64_t)servers->count, "machine"), wanted);
    return tf_format(op->arena, "had %" PRId64 " of %" PRId64 " addresses", reachable, wanted);
}

static void report_wait_result(spot_op *op, const tf_value *pool, const char *how_far) {
    (void)pool;
    tf_error(op->call, NULL, "The machines have no addresses yet",
             "The %s won its servers, but the wait ended before each had an address: it %s. Allow "
             "more time under timeouts.",
             spot_subject(op), how_far);
}

const spot_feature spot_vm_servers = {
    .fields = fields,
    .progress = progress,
    .report_wait_result = report_wait_result,
    .adjust_plan = adjust_plan,
};
