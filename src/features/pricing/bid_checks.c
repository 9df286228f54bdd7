/* Says at plan what Spot is likely to make of a bid, and explains a refused one. It needs
 * spot_bidding. */
#include <string.h>

#include "api/spot/catalogue.h"
#include "engine/money.h"
#include "engine/pulumi.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/pricing/on_demand_price.h"
#include "features/replacement/pool_replacement.h"
#include "tfplugin6/text.h"

static const char *or_unpublished(const char *price) { return price ? price : "not published"; }

static void report_low_bid(spot_op *op, const char *summary, const char *detail) {
    if (op->plan.has_fallback)
        tf_warning(op->call, TF_AT("bid_price"), summary,
                   "%s Until then, another of the group's choices serves.", detail);
    else
        spot_report_certain_refusal(op, "bid_price", summary, detail);
}

static void check_against_class(spot_op *op, const char *bid, const tf_value *class,
                                bool is_auctioned) {
    const char *floor = spot_price_at(op->arena, class, SPOT_CLASS_FLOOR);
    const char *market = spot_price_at(op->arena, class, SPOT_CLASS_MARKET_PRICE);
    const char *on_demand = spot_price_at(op->arena, class, SPOT_CLASS_ON_DEMAND_PRICE);
    const char *figures = tf_format(
        op->arena, "The bid is %s. For %s, the minimum bid is %s and the market price is %s.", bid,
        spot_name_of(class), or_unpublished(floor), or_unpublished(market));
    if (spot_is_under(bid, floor))
        report_low_bid(op, "Bid is under the minimum",
                       tf_format(op->arena, "%s Spot will refuse it: raise bid_price.", figures));
    else if (is_auctioned && spot_is_under(bid, market))
        report_low_bid(
            op, "Bid is under the market price",
            tf_format(op->arena,
                      "%s Spot will refuse it, or give no servers until the price falls: raise "
                      "bid_price.%s",
                      figures, op->plan.replaces ? "" : spot_nodes_at_stake(op)));
    if (!floor)
        spot_warn_of_risk(op, TF_AT("server_class"), "The class has no minimum bid",
                          "%s Spot is reported to refuse every bid for such a class.%s", figures,
                          op->plan.replaces ? spot_nodes_at_stake(op) : "");
    if (is_auctioned && spot_is_under(on_demand, bid))
        spot_warn_of_risk(op, TF_AT("bid_price"), "Bid is over the on-demand price",
                          "The bid is %s, and an on-demand %s costs %s. If the market rises that "
                          "far, you pay more for a server that Spot can take back.",
                          bid, spot_name_of(class), on_demand);
}

static bool is_resized(const spot_op *op, const tf_change *change) {
    const tf_value *bounds = spot_get_if_declared(op, change->planned, "autoscaling");
    return tf_is_present(spot_newly_planned(change, "desired_server_count")) ||
           (tf_is_present(bounds) && !tf_equal(bounds, tf_get(change->prior, "autoscaling")));
}

static void check_resize(spot_op *op, const char *bid, const tf_value *class) {
    const char *floor = spot_price_at(op->arena, class, SPOT_CLASS_FLOOR);
    if (spot_is_under(bid, floor))
        spot_warn_of_risk(
            op, TF_AT("bid_price"), "The bid is now under the minimum",
            "The pool bids %s, and the minimum for %s has risen to %s. Resizing it may release the "
            "servers that it holds.%s Raise bid_price to %s in the same change.",
            bid, spot_name_of(class), floor, spot_nodes_at_stake(op),
            spot_next_rung(op->arena, floor));
}

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *planned = tf_get(change->planned, "bid_price");
    if (tf_is_unknown(planned)) spot_report_unchecked(op, "bid_price is not known until apply");
    if (op->plan.type == SPOT_PLAN_REPLACE_AGAIN || !tf_is_present(planned)) return;
    bool is_new = op->plan.replaces || tf_is_present(spot_newly_planned(change, "bid_price"));
    if (!is_new && !is_resized(op, change)) return;

    const char *bid = spot_without_noise(op->arena, planned->text, SPOT_BID_STEP);
    if (is_new && op->run && spot_is_under(op->run->max_bid_price, bid))
        tf_error(op->call, TF_AT("bid_price"), "Bid is over max_bid_price",
                 "The bid is %s, and the provider's max_bid_price is %s. Lower the bid, or raise "
                 "that limit. %s",
                 bid, op->run->max_bid_price, spot_how_to_destroy_despite_plan(op));
    if (is_new && spot_breaks_every_step_rule(op->arena, bid))
        spot_warn_of_risk(op, TF_AT("bid_price"), "Spot is likely to refuse this bid",
                          "%s meets none of the rules that Spot has had for the steps of a bid. "
                          "The next bid that meets them all is %s.%s",
                          bid, spot_next_rung(op->arena, bid),
                          op->plan.replaces ? spot_nodes_at_stake(op) : "");
    const tf_value *class =
        spot_server_class_advisory(op, tf_text(tf_get(change->planned, "server_class")));
    if (tf_is_null(class)) return;
    if (is_new)
        check_against_class(op, bid, class, !spot_has_fixed_price(op, change->planned));
    else
        check_resize(op, bid, class);
}

static spot_refusal explain_refusal(spot_op *op, const tf_value *written, const char *message) {
    if (!strstr(message, " bid") && !strstr(message, "bidPrice") && !strstr(message, "Bid"))
        return (spot_refusal){0};
    const char *bid = spot_price_at(op->arena, written, "spec.bidPrice");
    const char *rung = bid ? spot_next_rung(op->arena, bid) : NULL;
    bool is_about_steps =
        strstr(message, "multiple") || strstr(message, "ladder") || strstr(message, "increment");
    if (is_about_steps && spot_is_under(bid, rung))
        return (spot_refusal){
            .advice = tf_format(
                op->arena,
                "The next bid above %s that meets every step rule that Spot has had is %s.", bid,
                rung)};
    return (spot_refusal){.advice = "Correct the bid as Spot's message says, then run again. The "
                                    "spot_price data source recommends a bid."};
}

const spot_feature spot_bid_checks = {
    .check_plan = check_plan,
    .explain_refusal = explain_refusal,
};
