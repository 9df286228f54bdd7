/* A VM pool's machines, and the wait for their addresses. */
#include <inttypes.h>

#include "feature_list.h"
#include "tfplugin6/text.h"

/* The VM cloudspace lists the machines of all of its pools. */
#define SERVERS "parent.status.assignedServers"

static bool is_in_pool(const tf_value *server, const tf_value *pool) {
    return tf_text_equal(tf_text(tf_get(server, "nodePoolName")), spot_name_of(pool));
}

static const tf_value *own_servers(tf_arena *arena, const tf_value *all, const tf_value *pool) {
    tf_builder own = {.arena = arena};
    for (size_t i = 0; i < all->count; i++)
        if (is_in_pool(all->items[i].value, pool)) tf_push(&own, all->items[i].value);
    return tf_build(&own, TF_LIST);
}
static const spot_codec servers_codec = {.decode = own_servers};

static const spot_field server_fields[] = {
    STATUS_FIELD("name", TF_STRING, "serverName", "The machine's name."),
    STATUS_FIELD("ip_address", TF_STRING, "ipAddress", "Its address; empty until it has one."),
    STATUS_FIELD("state", TF_STRING, "state", "Spot's state for it."),
    {0},
};

// clang-format off
static const spot_field fields[] = {
    {.name = "servers", .type = TF_LIST, .fields = server_fields, .flags = COMPUTED, .api = SERVERS,
     .codec = &servers_codec, .doc = "The pool's machines."},
    {0},
};
// clang-format on

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    (void)change;
    const tf_value *servers = own_servers(op->arena, tf_dig(pool, SERVERS), pool);
    int64_t reachable = 0, wanted = spot_count_at(pool, "spec.desired");
    for (size_t i = 0; i < servers->count; i++)
        reachable += !tf_is_empty(tf_get(servers->items[i].value, "ipAddress"));
    if (reachable >= wanted) return NULL;
    return tf_format(op->arena, "had %" PRId64 " of %" PRId64 " addresses", reachable, wanted);
}

static void report_wait_result(spot_op *op, const tf_change *change, const tf_value *pool) {
    const char *how_far = progress(op, change, pool);
    if (how_far)
        tf_error(
            op->call, NULL, "The machines have no addresses yet",
            "The %s won its servers, but the wait ended before each had an address: it %s. Allow "
            "more time under timeouts.",
            spot_subject(op), how_far);
}

const spot_feature spot_vm_servers = {
    .fields = fields,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
