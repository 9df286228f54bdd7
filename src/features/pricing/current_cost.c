/* What a pool has and costs now. Prices move, so this is for data sources alone. */
#include "features/pricing/current_cost.h"

#include "api/spot/catalogue.h"
#include "api/spot/pools.h"
#include "engine/money.h"
#include "features/feature_list.h"
#include "tfplugin6/decimal.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "created_at", .type = TF_STRING, .flags = COMPUTED | DATA_SOURCE_ONLY,
     .api = "metadata.creationTimestamp", .doc = "When the pool was made, in RFC 3339."},
    {.name = "current_hourly_cost", .type = TF_NUMBER, .flags = COMPUTED | DATA_SOURCE_ONLY,
     .doc = "What the servers that it holds cost now, in US dollars an hour; null if their price "
            "cannot be read."},
    {0},
};

static const spot_field count_fields[] = {
    {.name = "won_count", .type = TF_NUMBER, .flags = COMPUTED | DATA_SOURCE_ONLY,
     .doc = "Number of servers won or reserved."},
    {0},
};
// clang-format on

/* NULL if the price is not known. */
static const char *cost_of(const spot_op *op, const tf_value *class_name, int64_t count,
                           bool is_auctioned) {
    if (count <= 0) return "0";
    const tf_value *class = spot_server_class_advisory(op, tf_text(class_name));
    const char *price = is_auctioned ? spot_price_paid(op->arena, class)
                                     : spot_price_at(op->arena, class, SPOT_CLASS_ON_DEMAND_PRICE);
    return price ? tf_decimal_multiply(op->arena, price, tf_integer(op->arena, count)->text) : NULL;
}

const tf_value *spot_hourly_cost_of(const spot_op *op, const tf_value *pool) {
    const tf_value *allocations = tf_dig(pool, "status.allocations");
    const char *sum = allocations->count
                          ? "0"
                          : cost_of(op, tf_dig(pool, "spec.serverClass"), spot_servers_held(pool),
                                    spot_is_auctioned(pool));
    for (size_t i = 0; sum && i < allocations->count; i++) {
        const tf_value *each = allocations->items[i].value;
        const char *cost =
            cost_of(op, tf_get(each, "serverClass"), spot_count_at(each, "wonNodes"), true);
        sum = cost ? tf_decimal_add(op->arena, sum, cost) : NULL;
    }
    return tf_number(op->arena, sum);
}

static bool add_cost(const tf_value **state, spot_op *op, const tf_value *pool) {
    *state = tf_with(op->arena, *state, "current_hourly_cost", spot_hourly_cost_of(op, pool));
    return true;
}

const spot_feature spot_current_cost = {.fields = fields, .complete_data_source = add_cost};

static bool add_count(const tf_value **state, spot_op *op, const tf_value *pool) {
    *state =
        tf_with(op->arena, *state, "won_count", tf_integer(op->arena, spot_servers_held(pool)));
    return true;
}

/* For the pools that have no spot_bidding to report this. */
const spot_feature spot_servers_won = {.fields = count_fields, .complete_data_source = add_count};
