#include "market.h"

#include "catalogue.h"
#include "memo.h"
#include "money.h"
#include "suggest.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

const tf_value *spot_newly_planned(const tf_change *change, const char *name) {
    const tf_value *planned = tf_get(change->planned, name);
    return tf_is_present(planned) && !tf_equal(planned, tf_get(change->prior, name)) ? planned
                                                                                     : &tf_null;
}

const tf_value *spot_catalogue_entry(spot_op *op, const tf_value *objects, const char *noun,
                                     const char *attribute, const char *name) {
    const tf_value *found = spot_find_named(objects, name);
    if (!tf_is_null(found)) return found;
    tf_error(op->call, TF_AT(attribute), tf_format(op->arena, "Unknown %s", noun),
             "Spot has no %s \"%s\". The nearest names are: %s.", noun, name,
             spot_nearest_names(op->arena, objects, name));
    return NULL;
}

/* Empty when it cannot be read. */
static const tf_value *advisory_list(const spot_op *op, spot_result (*fetch)(const spot_api *)) {
    spot_api api;
    if (!spot_advisory_api(&api, op)) return &tf_empty_list;
    spot_result result = fetch(&api);
    return result.status == SPOT_OK ? result.body : &tf_empty_list;
}

void spot_review_region(spot_op *op, const tf_change *change) {
    const tf_value *region = tf_get(change->planned, "region");
    const char *name = tf_text(tf_get(change->planned, op->kind->name_argument));
    if (name && op->api.client) spot_memo_set(op->api.client, op->kind->plural, name, region);
    if (tf_is_null(spot_newly_planned(change, "region"))) return;
    const tf_value *regions = advisory_list(op, spot_regions);
    if (regions->count) spot_catalogue_entry(op, regions, "region", "region", region->text);
}

static spot_result fetch_parent_region(const spot_api *api, const void *of_parent) {
    (void)api;
    const spot_op *op = of_parent;
    return spot_success(tf_dig(spot_peek(op, op->kind->parent.plural, op->name), "spec.region"));
}

/* A warning, since the same plan may be moving the parent. */
static void review_class_region(spot_op *op, const tf_change *change, const tf_value *class) {
    const spot_parent *parent = &op->kind->parent;
    const char *class_region = tf_text(tf_dig(class, "spec.region"));
    spot_op of_parent = *op;
    of_parent.name = tf_text(tf_get(change->planned, parent->attribute));
    if (!class_region || !of_parent.name) return;
    const char *region = tf_text(
        spot_memo(&op->api, parent->plural, of_parent.name, fetch_parent_region, &of_parent).body);
    if (region && !tf_text_equal(region, class_region))
        tf_warning(op->call, TF_AT("server_class"), "Server class is in another region",
                   "%s is in %s, but the %s \"%s\" is in %s, so it can get no such servers. List "
                   "that region's classes with the spot_serverclasses data source.",
                   spot_name_of(class), class_region, parent->noun, of_parent.name, region);
}

static void review_bid(spot_op *op, const tf_value *planned_bid, const tf_value *class) {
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

void spot_review_server_class(spot_op *op, const tf_change *change) {
    const char *name = tf_text(tf_get(change->planned, "server_class"));
    bool new_class = tf_is_present(spot_newly_planned(change, "server_class"));
    bool new_bid = tf_is_present(spot_newly_planned(change, "bid_price"));
    if (!name || !(new_class || new_bid)) return;
    const tf_value *classes = advisory_list(op, spot_server_classes);
    if (!classes->count) return;
    const tf_value *class =
        new_class ? spot_catalogue_entry(op, classes, "server class", "server_class", name)
                  : spot_find_named(classes, name);
    if (!class) return;

    if (new_class) review_class_region(op, change, class);
    if (new_class && tf_text_equal(tf_text(tf_dig(class, "spec.availability")), "deprecated"))
        tf_warning(op->call, TF_AT("server_class"), "Server class is deprecated",
                   "Spot is retiring %s. Choose one whose availability is \"available\".", name);
    const tf_value *bid = tf_get(change->planned, "bid_price");
    if (tf_is_present(bid)) review_bid(op, bid, class);
}
