/* The most that a pool can cost in an hour. It needs spot_bidding or spot_on_demand_price. */
#include "engine/money.h"
#include "features/feature_list.h"
#include "features/pricing/on_demand_price.h"
#include "tfplugin6/decimal.h"

static const tf_value *most_per_server(const spot_op *op, const tf_value *state) {
    const tf_value *type = spot_get_if_declared(op, state, "pool_type");
    if (tf_is_unknown(type)) return type;
    return tf_get(state, spot_has_fixed_price(op, state) ? "on_demand_price" : "bid_price");
}

static const tf_value *derive(const spot_op *op, const tf_value *state) {
    tf_arena *arena = op->arena;
    const tf_value *price = most_per_server(op, state), *cost = &tf_null;
    /* State from before the price was stored keeps its cost until a refresh brings the price. */
    const tf_value *stored = tf_get(state, "max_hourly_cost");
    if (tf_is_null(price) && tf_is_present(stored)) return stored;
    bool autoscaled = !tf_is_null(spot_get_if_declared(op, state, "autoscaling"));
    const tf_value *count =
        tf_dig(state, autoscaled ? "autoscaling.max_nodes" : "desired_server_count");
    /* Spot cannot tell a bound of 0 from none. */
    if (autoscaled && tf_equal(count, &tf_zero)) count = &tf_null;
    if (tf_is_unknown(price) || tf_is_unknown(count))
        cost = &tf_unknown;
    else if (tf_is_present(price) && tf_is_present(count))
        cost = tf_number(
            arena, tf_decimal_multiply(arena, spot_without_noise(arena, price->text, SPOT_BID_STEP),
                                       count->text));
    return cost;
}

// clang-format off
static const spot_field fields[] = {
    {.name = "max_hourly_cost", .type = TF_NUMBER, .flags = COMPUTED | ALSO_IN_DATA_SOURCE,
     .derive = derive,
     .doc = "The bid, or the on-demand price, times the largest number of servers; null if that "
            "number has no bound."},
    {0},
};
// clang-format on

const spot_feature spot_max_cost = {.fields = fields};
