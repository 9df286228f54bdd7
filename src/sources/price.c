#include "api/spot/catalogue.h"
#include "engine/money.h"
#include "sources/lookup.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

static const tf_value usual_percentile = TF_NUMBER_CONSTANT(80);

// clang-format off
static const spot_field fields[] = {
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED, .doc = "The class to price."},
    {.name = "percentile", .type = TF_NUMBER, .flags = OPTIONAL | COMPUTED,
     .one_of = TF_NAMES("20", "50", "80"), .default_value = &usual_percentile,
     .doc = "The percentile that `recommended_bid` aims for: 20, 50, or the default, 80."},
    PRICE_FIELD("market_price", SPOT_CLASS_MARKET_PRICE, "The current quote. Winners pay this or `min_bid_price`, whichever is higher."),
    PRICE_FIELD("min_bid_price", SPOT_CLASS_FLOOR, "The lowest bid that Spot takes."),
    PRICE_FIELD("on_demand_price", SPOT_CLASS_ON_DEMAND_PRICE, "The fixed price."),
    PRICE_FIELD("p20", "feed.20_percentile", "20th percentile of recent prices."),
    PRICE_FIELD("p50", "feed.50_percentile", "Median of recent prices."),
    PRICE_FIELD("p80", "feed.80_percentile", "80th percentile of recent prices."),
    {.name = "hyperscaler_price", .type = TF_NUMBER, .flags = COMPUTED,
     .doc = "Spot's average of the hyperscalers' prices for a comparable server; null if that "
            "feed cannot be read."},
    {.name = "recommended_bid", .type = TF_NUMBER, .flags = COMPUTED,
     .doc = "The highest of the percentile, the minimum bid and the market price, rounded up to "
            "a rung of Spot's bid ladder."},
    {0},
};
// clang-format on

static const tf_value *recommended_bid(tf_arena *arena, const tf_value *state,
                                       const char *percentile) {
    const char *const bounds[] = {percentile, "min_bid_price", "market_price"};
    const char *highest = NULL;
    for (size_t i = 0; i < TF_COUNT(bounds); i++)
        highest = spot_higher_price(highest, tf_get(state, bounds[i])->text);
    return highest ? tf_number(arena, spot_next_rung(arena, highest)) : &tf_null;
}

static void warn_of_doubts(tf_call *call, const tf_value *state, const char *percentile) {
    const char *class = tf_get(state, "server_class")->text;
    const char *bid = tf_get(state, "recommended_bid")->text,
               *on_demand = tf_get(state, "on_demand_price")->text;
    if (tf_is_null(tf_get(state, percentile)))
        tf_warning(call, TF_AT("server_class"), "No percentiles for this class",
                   "Spot publishes none for %s, so recommended_bid rests on the minimum bid and "
                   "the market price alone.",
                   class);
    if (tf_is_null(tf_get(state, "min_bid_price")))
        tf_warning(call, TF_AT("server_class"), "The class has no minimum bid",
                   "Spot states none for %s, and is reported to refuse every bid for such a class.",
                   class);
    if (spot_is_under(on_demand, bid))
        tf_warning(call, TF_AT("server_class"), "The recommended bid is over the on-demand price",
                   "recommended_bid is %s, and an on-demand %s costs %s. Choose a lower "
                   "percentile, another class, or an on-demand pool.",
                   bid, class, on_demand);
}

static bool read_price(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *class =
        spot_catalogue_object(&op, &spot_class_catalogue, *state, "server_class");
    if (!class) return false;
    spot_result feed = spot_price_percentiles(&op.api);
    if (feed.status != SPOT_OK) return spot_fail(&op, "read Spot's price percentiles", feed, NULL);
    const char *region = tf_text(tf_dig(class, "spec.region"));
    const tf_value *in_region = tf_get(tf_get(feed.body, "regions"), region ? region : "");
    const tf_value *entry = tf_get(tf_get(in_region, "serverclasses"), spot_name_of(class));
    const tf_value *priced =
        spot_decode_object(&op, fields, tf_with(op.arena, class, "feed", entry), *state);
    if (!priced) return false;
    const tf_value *comparables =
        tf_get(spot_fetch_advisory(&op, spot_comparable_prices), "regions");
    const tf_value *comparable =
        tf_get(tf_get(comparables, region ? region : ""), spot_name_of(class));
    priced = tf_with(
        op.arena, priced, "hyperscaler_price",
        tf_number(op.arena, spot_price_at(op.arena, comparable, "hyperscaler_average_price")));

    const char *percentile = tf_format(op.arena, "p%s", tf_get(priced, "percentile")->text);
    *state =
        tf_with(op.arena, priced, "recommended_bid", recommended_bid(op.arena, priced, percentile));
    warn_of_doubts(call, *state, percentile);
    return true;
}

const spot_source spot_price_source = {
    .name = "spot_price",
    .doc = "Prices of a server class, in US dollars per server-hour, and a bid to match. A price "
           "that Spot does not publish is null.",
    .fields = fields,
    .read = read_price};
