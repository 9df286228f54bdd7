/* Servers bought at auction: the bid, and the wait to win them. */
#include <inttypes.h>

#include "api/spot/pools.h"
#include "engine/money.h"
#include "features/feature_list.h"
#include "features/pool/shortfall.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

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

/* A status does not say which bid it is for. After a bid is lowered, the market price tells whether
 * the pool will keep its servers; without that price, Spot gets time to hold an auction. */
static bool may_lose_servers(const spot_op *op, const tf_change *change, const tf_value *pool) {
    const char *bid = spot_price_at(op->arena, pool, "spec.bidPrice");
    if (!spot_is_under(bid, tf_get(change->prior, "bid_price")->text)) return false;
    if (!spot_is_auctioned(pool)) return false;
    const char *market = spot_market_price_now(op, pool);
    return market ? spot_is_under(bid, market) : tf_now() - op->written_at < 2 * TF_MINUTE;
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    if (!spot_check_server_cap(op, pool)) return NULL;
    int64_t won = spot_servers_held(pool), wanted = spot_servers_wanted(pool);
    if (won != wanted) return tf_format(op->arena, "had won %" PRId64 " of %" PRId64, won, wanted);
    return wanted && may_lose_servers(op, change, pool)
               ? "showed only the servers that its earlier bid had won"
               : NULL;
}

static void report_wait_result(spot_op *op, const tf_value *pool, const char *how_far) {
    const char *market = spot_market_price_now(op, pool),
               *bid = spot_price_at(op->arena, pool, "spec.bidPrice");
    if (spot_servers_held(pool) > spot_servers_wanted(pool))
        tf_error(op->call, NULL, "The pool has not shrunk yet",
                 "When the wait ended, the %s %s. Allow more time under timeouts.",
                 spot_subject(op), how_far);
    else
        tf_error(
            op->call, TF_AT("bid_price"), "The pool did not win its servers",
            "When the wait ended, the %s %s. %s Its bid is %s, and the market price is %s. Raise "
            "bid_price, choose another class, or allow more time under timeouts.",
            spot_subject(op), how_far, spot_quote_status(op, pool), bid ? bid : "unknown",
            market ? market : "unknown");
}

const spot_feature spot_bidding = {
    .fields = fields,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
