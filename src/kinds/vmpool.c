#include <string.h>

#include "kinds.h"
#include "market.h"
#include "rows.h"
#include "tfplugin6/text.h"

static const char *const pool_types[] = {"spot", "ondemand", NULL};
static const tf_value auctioned = TF_STRING_CONSTANT("spot");
static const tf_value ubuntu = TF_STRING_CONSTANT("ubuntu24.04");

static const tf_value *to_base64(tf_arena *arena, const tf_value *text) {
    return tf_text(text) ? tf_string(arena, tf_base64_encode(arena, text->text, text->length))
                         : text;
}

static const tf_value *from_base64(tf_arena *arena, const tf_value *raw, const tf_value *pool) {
    (void)pool;
    if (!tf_text(raw)) return raw;
    size_t length;
    const char *text = tf_base64_decode(&length, arena, raw->text);
    return text && strlen(text) == length && tf_utf8_is_valid(text, length) ? tf_string(arena, text)
                                                                            : NULL;
}
static const spot_codec base64_codec = {to_base64, from_base64};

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

static bool has_all_addresses(const tf_value *pool) {
    const tf_value *all = tf_dig(pool, SERVERS);
    int64_t reachable = 0;
    for (size_t i = 0; i < all->count; i++)
        reachable += is_in_pool(all->items[i].value, pool) &&
                     !tf_is_empty(tf_get(all->items[i].value, "ipAddress"));
    return reachable >= spot_count_at(pool, "spec.desired");
}

static void judge_wait(spot_op *op, const tf_value *pool) {
    if (has_all_addresses(pool)) return;
    spot_judge_auction(op, pool);
    if (!op->call->failed)
        tf_error(
            op->call, NULL, "The machines have no addresses yet",
            "The %s won its servers, but the wait ended before each had an address. Allow more "
            "time under timeouts.",
            spot_subject(op));
}

// clang-format off
static const spot_field server_fields[] = {
    STATUS_ROW("name", TF_STRING, "serverName", "The machine's name."),
    STATUS_ROW("ip_address", TF_STRING, "ipAddress", "Its address; empty until it has one."),
    STATUS_ROW("state", TF_STRING, "state", "Spot's state for it."),
    {0},
};

static const spot_field fields[] = {
    POOL_NAME_ROW,
    {.name = "vmcloudspace_name", .type = TF_STRING, .flags = REQUIRED | REPLACE,
     .api = "spec.vmCloudSpace", .reference = "spec.vmCloudSpaceRef",
     .validate = spot_validate_label, .doc = "The pool's VM cloudspace."},
    SERVER_CLASS_ROW,
    BID_ROWS,
    COUNT_ROW(DEFAULTED, &spot_one, "Number of machines. A new pool gets 1."),
    {.name = "pool_type", .type = TF_STRING, .flags = DEFAULTED | REPLACE,
     .default_value = &auctioned, .api = "spec.poolType", .one_of = pool_types,
     .doc = "`spot`, which a new pool gets, or `ondemand`."},
    {.name = "image", .type = TF_STRING, .flags = DEFAULTED | REPLACE, .default_value = &ubuntu,
     .api = "spec.vmImage", .validate = tf_validate_not_empty,
     .doc = "Operating system image. A new pool gets `ubuntu24.04`."},
    {.name = "user_data", .type = TF_STRING, .flags = OPTIONAL | REPLACE, .api = "spec.vmUserData",
     .codec = &base64_codec, .doc = "cloud-init data, as plain text."},
    WAIT_ROW("each machine has an address"),
    {.name = "servers", .type = TF_LIST, .fields = server_fields, .flags = COMPUTED, .api = SERVERS,
     .codec = &servers_codec, .doc = "The pool's machines."},
    {0},
};
// clang-format on

const spot_kind spot_vmpool = {
    .type_name = "spot_vmpool",
    .noun = "VM pool",
    .doc = "Virtual machines of one class.",
    .api_kind = "VMPool",
    .plural = "vmpools",
    .fields = fields,
    .parent = {.attribute = "vmcloudspace_name",
               .plural = "vmcloudspaces",
               .noun = "VM cloudspace",
               .is_read = true},
    .review = spot_review_server_class,
    .derive = spot_derive_max_cost,
    .is_settled = has_all_addresses,
    .judge_wait = judge_wait,
};
