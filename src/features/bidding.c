/* Servers bought at auction: the bid, and the wait to win them. */
#include <inttypes.h>

#include "catalogue.h"
#include "feature_list.h"
#include "money.h"
#include "tfplugin6/decimal.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "bid_price", .type = TF_NUMBER, .flags = REQUIRED, .api = "spec.bidPrice",
     .codec = &spot_price_codec, .validate = spot_validate_bid,
     .doc = "The most to pay, in US dollars per server-hour, with at most three decimals."},
    STATUS_FIELD("bid_status", TF_STRING, "status.bidStatus",
                 "How the bid stands, such as `Fulfilled`."),
    STATUS_FIELD("won_count", TF_NUMBER, "status.wonCount", "Number of servers won."),
    {0},
};
// clang-format on

static void check_bid(spot_op *op, const tf_value *planned_bid, const tf_value *class) {
    const char *bid = spot_without_noise(op->arena, planned_bid->text, SPOT_BID_STEP);
    const char *floor = spot_price_in(op->arena, tf_dig(class, SPOT_CLASS_FLOOR));
    const char *market = spot_price_in(op->arena, tf_dig(class, SPOT_CLASS_MARKET_PRICE));
    bool under_floor = floor && tf_decimal_compare(bid, floor) < 0;
    if (!under_floor && !(market && tf_decimal_compare(bid, market) < 0)) return;
    tf_warning(op->call, TF_AT("bid_price"),
               under_floor ? "Bid is under the minimum" : "Bid is under the market price",
               "The bid is %s. For %s, the minimum bid is %s and the market price is %s. %s", bid,
               spot_name_of(class), floor ? floor : "not published",
               market ? market : "not published",
               under_floor ? "Expect Spot to refuse it."
                           : "Spot will refuse it, or give no servers until the price falls.");
}

static void check_plan(spot_op *op, const tf_change *change) {
    const char *class_name = tf_text(tf_get(change->planned, "server_class"));
    const tf_value *bid = tf_get(change->planned, "bid_price");
    bool is_new = tf_is_present(spot_newly_planned(change, "server_class")) ||
                  tf_is_present(spot_newly_planned(change, "bid_price"));
    if (!is_new || !class_name || !tf_is_present(bid)) return;
    check_bid(op, bid, spot_find_named(spot_fetch_advisory(op, spot_server_classes), class_name));
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    (void)change;
    int64_t won = spot_count_at(pool, "status.wonCount"),
            wanted = spot_count_at(pool, "spec.desired");
    return won >= wanted ? NULL
                         : tf_format(op->arena, "had won %" PRId64 " of %" PRId64, won, wanted);
}

static void report_wait_result(spot_op *op, const tf_change *change, const tf_value *pool) {
    if (!progress(op, change, pool)) return;
    /* Asked for afresh: the market may have moved during the wait. */
    spot_api api;
    spot_advisory_api(&api, op);
    spot_result class = spot_get(&api, (spot_collection){.plural = "serverclasses"},
                                 tf_text(tf_dig(pool, "spec.serverClass")));
    const char *market = spot_price_in(op->arena, tf_dig(class.body, SPOT_CLASS_MARKET_PRICE));
    const char *bid = spot_price_in(op->arena, tf_dig(pool, "spec.bidPrice"));
    tf_error(op->call, TF_AT("bid_price"), "The pool did not win its servers",
             "When the wait ended, the %s had won %" PRId64 " of %" PRId64
             ". Its bid is %s, and the market price is %s. "
             "Raise bid_price, choose another class, or allow more time under timeouts.",
             spot_subject(op), spot_count_at(pool, "status.wonCount"),
             spot_count_at(pool, "spec.desired"), bid ? bid : "unknown",
             market ? market : "unknown");
}

const spot_feature spot_bidding = {
    .fields = fields,
    .check_plan = check_plan,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
