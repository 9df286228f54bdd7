#include "api/spot/auctions.h"
#include "engine/money.h"
#include "engine/names.h"
#include "sources/lookup.h"
#include "tfplugin6/decimal.h"

static const tf_value *as_timestamp(tf_arena *arena, const tf_value *raw, const tf_value *feed) {
    (void)feed;
    int64_t seconds;
    const char *whole = raw->type == TF_NUMBER ? tf_decimal_floor(arena, raw->text, "1") : NULL;
    const char *text =
        tf_as_integer(&seconds, tf_number(arena, whole)) ? tf_timestamp(arena, seconds) : NULL;
    return text ? tf_string(arena, text) : NULL;
}
static const spot_codec time_codec = {.decode = as_timestamp};

// clang-format off
static const spot_field auction_fields[] = {
    {.name = "time", .type = TF_STRING, .flags = COMPUTED, .api = "run_at", .codec = &time_codec,
     .doc = "When it ran, in RFC 3339."},
    STATUS_FIELD("unix_time", TF_NUMBER, "run_at", "The same, in seconds since 1970."),
    PRICE_FIELD("hammer_price", "hammer_price", "What winners paid, in US dollars per server-hour."),
    {0},
};

static const spot_field fields[] = {
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED, .validate = spot_validate_name,
     .doc = "The class to read the auctions of."},
    {.name = "limit", .type = TF_NUMBER, .flags = OPTIONAL, .validate = tf_validate_count,
     .doc = "Keep only this many of the newest. All of them go into state otherwise."},
    {.name = "history", .type = TF_LIST, .fields = auction_fields, .flags = COMPUTED,
     .api = "history", .doc = "The auctions, oldest first."},
    {0},
};
// clang-format on

static bool read_history(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    /* The feed is public, so there is no sign-in unless it fails. */
    if (!op.api.client) return spot_connect(&op, &tf_null);
    int64_t limit = INT32_MAX;
    tf_as_integer(&limit, tf_get(*state, "limit"));
    spot_result feed =
        spot_price_history(&op.api, tf_text(tf_get(*state, "server_class")), (size_t)limit);
    if (feed.status != SPOT_OK) {
        bool missing = feed.code == 403 || feed.code == 404;
        if (missing && !spot_catalogue_object(&op, &spot_class_catalogue, *state, "server_class"))
            return false;
        return spot_fail(
            &op, "read the price history", feed,
            missing ? "Spot may publish none for this class. Also check prices_url." : NULL);
    }
    *state = spot_decode_object(&op, fields, TF_MAP_OF(op.arena, {"history", feed.body}), *state);
    return *state;
}

const spot_source spot_price_history_source = {.name = "spot_price_history",
                                               .doc = "Past auctions of a server class.",
                                               .fields = fields,
                                               .read = read_history};
