#include <math.h>
#include <stdlib.h>

#include "api/spot/catalogue.h"
#include "engine/money.h"
#include "sources/filter.h"
#include "sources/lookup.h"
#include "tfplugin6/text.h"

/* Class fields are strings, whichever way Spot writes them. */
static const tf_value *number_as_text(tf_arena *arena, const tf_value *raw, const tf_value *class) {
    (void)class;
    return raw->type == TF_NUMBER ? tf_string(arena, raw->text) : raw;
}
static const spot_codec text_codec = {.decode = number_as_text};

static const char *const sort_orders[] = {"market_price", "price_per_vcpu", "price_per_gb", NULL};

// clang-format off
#define TEXT_FIELD(attribute, path, text) \
    {.name = (attribute), .type = TF_STRING, .flags = COMPUTED, .api = (path), \
     .codec = &text_codec, .doc = (text)}
#define GROUP_FIELD(attribute, decoded, path, text) \
    {.name = (attribute), .type = TF_OBJECT, .fields = (decoded), .flags = COMPUTED, .api = (path), \
     .doc = (text)}

static const spot_field on_demand_fields[] = {
    TEXT_FIELD("cost", "cost", "US dollars for each interval."),
    TEXT_FIELD("interval", "interval", "Such as `1h`."),
    {0},
};

static const spot_field provider_fields[] = {
    TEXT_FIELD("provider_type", "providerType", "Kind of cloud behind the class."),
    TEXT_FIELD("flavor_id", "providerFlavorID", "That cloud's name for it."),
    {0},
};

static const spot_field resource_fields[] = {
    TEXT_FIELD("cpu", "cpu", "vCPUs, such as `2`."),
    TEXT_FIELD("memory", "memory", "Memory, such as `3.75GB`."),
    TEXT_FIELD("disk", "disk", "Disk, where Spot states it."),
    TEXT_FIELD("gpu", "gpu", "GPUs, where there are any."),
    {0},
};

static const spot_field spot_pricing_fields[] = {
    TEXT_FIELD("hammer_price_per_hour", "hammerPricePerHour", "The rate billed, in US dollars."),
    TEXT_FIELD("market_price_per_hour", "marketPricePerHour", "The current quote, in US dollars."),
    {0},
};

static const spot_field status_fields[] = {
    STATUS_FIELD("available", TF_NUMBER, "available", "Servers that are free."),
    STATUS_FIELD("capacity", TF_NUMBER, "capacity", "Servers in all."),
    STATUS_FIELD("last_auction", TF_NUMBER, "lastAuction", "Spot's number for the last auction."),
    STATUS_FIELD("reserved", TF_NUMBER, "reserved", "Servers that are taken."),
    GROUP_FIELD("spot_pricing", spot_pricing_fields, "spotPricing", "Auction prices."),
    {0},
};

static const spot_field class_fields[] = {
    {.name = "name", .type = TF_STRING, .flags = REQUIRED, .api = "metadata.name",
     .doc = "The class's name."},
    TEXT_FIELD("availability", "spec.availability", "`available` or `deprecated`."),
    TEXT_FIELD("category", "spec.category", "Such as `General Purpose`."),
    TEXT_FIELD("display_name", "spec.displayName", "Its name in the console."),
    TEXT_FIELD("flavor_type", "spec.flavorType", "Kind of machine."),
    TEXT_FIELD("region", "spec.region", "Its region."),
    TEXT_FIELD("min_bid_price", SPOT_CLASS_FLOOR, "The lowest bid that Spot takes, if it states one."),
    GROUP_FIELD("on_demand_pricing", on_demand_fields, "spec.onDemandPricing", "The fixed price."),
    GROUP_FIELD("serverclass_provider", provider_fields, "spec.provider", "The cloud behind it."),
    GROUP_FIELD("resources", resource_fields, "spec.resources", "What one server has."),
    GROUP_FIELD("status", status_fields, "status", "Capacity and prices now."),
    {0},
};

static const spot_filter_key filter_keys[] = {
    {"name", "metadata.name", SPOT_BY_TEXT},
    {"availability", "spec.availability", SPOT_BY_TEXT},
    {"category", "spec.category", SPOT_BY_TEXT},
    {"display_name", "spec.displayName", SPOT_BY_TEXT},
    {"flavor_type", "spec.flavorType", SPOT_BY_TEXT},
    {"serverclass_provider.provider_type", "spec.provider.providerType", SPOT_BY_TEXT},
    {"serverclass_provider.flavor_id", "spec.provider.providerFlavorID", SPOT_BY_TEXT},
    {"serverclass_provider.region", "spec.region", SPOT_BY_TEXT},
    {"resources.cpu", "spec.resources.cpu", SPOT_BY_NUMBER},
    {"resources.memory", "spec.resources.memory", SPOT_BY_SIZE},
    {"status.available", "status.available", SPOT_BY_NUMBER},
    {"status.reserved", "status.reserved", SPOT_BY_NUMBER},
    {"status.capacity", "status.capacity", SPOT_BY_NUMBER},
    {"status.last_auction", "status.lastAuction", SPOT_BY_NUMBER},
    {"market_price", SPOT_CLASS_MARKET_PRICE, SPOT_BY_NUMBER},
    {"min_bid_price", SPOT_CLASS_FLOOR, SPOT_BY_NUMBER},
    {"on_demand_price", SPOT_CLASS_ON_DEMAND_PRICE, SPOT_BY_NUMBER},
    {0},
};

static const spot_field list_fields[] = {
    UNUSED_ID_FIELD,
    {.name = "region", .type = TF_STRING, .flags = OPTIONAL, .doc = "Only this region's classes."},
    {.name = "filters", .type = TF_LIST, .fields = spot_filter_fields, .flags = OPTIONAL,
     .doc = "All must match. By equality: `name`, `availability`, `category`, `display_name`, "
            "`flavor_type`, `serverclass_provider.provider_type`, "
            "`serverclass_provider.flavor_id`, `serverclass_provider.region`. By a number, alone or "
            "after `==`, `!=`, `<`, `<=`, `>` or `>=`: `resources.cpu`, `resources.memory` (in GB, "
            "or with a unit such as `Gi` or `MB`), `status.available`, `status.reserved`, "
            "`status.capacity`, `status.last_auction`, `market_price`, `min_bid_price`, "
            "`on_demand_price`."},
    {.name = "sort_by", .type = TF_STRING, .flags = OPTIONAL, .one_of = sort_orders,
     .doc = "Cheapest first by what a winner pays, the higher of the market price and the minimum "
            "bid: for a server (`market_price`), or `price_per_vcpu` or `price_per_gb`. Ties keep "
            "the API's order, and classes with no price come last."},
    NAMES_FIELD("Names of the matching classes, in the API's order unless `sort_by` is set."),
    {.name = "serverclasses", .type = TF_LIST, .fields = class_fields, .flags = COMPUTED,
     .doc = "The matching classes, in the same order."},
    {0},
};
// clang-format on

typedef struct {
    double cost;
    size_t position;
} ranking;

static double cost_of(tf_arena *arena, const tf_value *class, const char *order) {
    const char *price = spot_price_paid(arena, class);
    const char *size = "1";
    if (tf_text_equal(order, "price_per_vcpu"))
        size = spot_quantity_in(arena, SPOT_BY_NUMBER, tf_dig(class, "spec.resources.cpu"));
    if (tf_text_equal(order, "price_per_gb"))
        size = spot_quantity_in(arena, SPOT_BY_SIZE, tf_dig(class, "spec.resources.memory"));
    if (!price || !size || strtod(size, NULL) <= 0) return INFINITY;
    /* Rounded, so that the last bit of a quotient cannot break a tie. */
    return round(strtod(price, NULL) / strtod(size, NULL) * 1e12);
}

static int cheapest_first(const void *left, const void *right) {
    const ranking *a = left, *b = right;
    if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static const tf_value *select_and_sort(tf_arena *arena, const tf_value *classes,
                                       const tf_value *config) {
    const tf_value *region = tf_get(config, "region");
    const char *order = tf_text(tf_get(config, "sort_by"));
    ranking *ranks = TF_NEW(arena, ranking, classes->count);
    size_t count = 0;
    for (size_t i = 0; i < classes->count; i++) {
        const tf_value *class = classes->items[i].value;
        if (tf_is_empty(region) || tf_equal(region, tf_dig(class, "spec.region")))
            ranks[count++] = (ranking){order ? cost_of(arena, class, order) : 0, i};
    }
    qsort(ranks, count, sizeof *ranks, cheapest_first);
    tf_builder sorted = {.arena = arena};
    for (size_t i = 0; i < count; i++) tf_push(&sorted, classes->items[ranks[i].position].value);
    return tf_build(&sorted, TF_LIST);
}

static bool read_one(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *class = spot_catalogue_object(&op, &spot_class_catalogue, *state, "name");
    if (!class) return false;
    *state = spot_decode_object(&op, class_fields, class, *state);
    return *state;
}

static bool validate_list(tf_call *call, const tf_value *config) {
    return spot_filters_validate(call, filter_keys, tf_get(config, "filters"));
}

static bool read_list(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *classes = spot_catalogue_objects(&op, &spot_class_catalogue);
    if (!classes) return false;
    classes = spot_filters_apply(op.arena, filter_keys, tf_get(*state, "filters"),
                                 select_and_sort(op.arena, classes, *state));
    /* An empty answer may only mean that the region is misspelt. */
    if (!classes->count && !tf_is_empty(tf_get(*state, "region")) &&
        !spot_catalogue_object(&op, &spot_region_catalogue, *state, "region"))
        return false;
    *state = spot_with_objects(&op, *state, "serverclasses", class_fields, classes);
    return *state;
}

const spot_source spot_serverclass_source = {.name = "spot_serverclass",
                                             .doc = "Reads one server class.",
                                             .fields = class_fields,
                                             .read = read_one};

const spot_source spot_serverclasses_source = {.name = "spot_serverclasses",
                                               .doc = "Lists server classes, with their prices.",
                                               .fields = list_fields,
                                               .validate = validate_list,
                                               .read = read_list};
