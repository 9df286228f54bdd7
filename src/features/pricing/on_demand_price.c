/* The fixed price of an on-demand pool's class. It is kept in state, so that a plan's cost does not
 * depend on the catalogue. */
#include "features/pricing/on_demand_price.h"

#include "api/spot/catalogue.h"
#include "engine/money.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "on_demand_price", .type = TF_NUMBER, .flags = STABLE | ALSO_IN_DATA_SOURCE,
     .doc = "The fixed price, in US dollars per server-hour; null for a pool that bids."},
    {0},
};
// clang-format on

bool spot_has_fixed_price(const spot_op *op, const tf_value *state) {
    return !spot_find_field(op->kind->fields, "bid_price") ||
           tf_text_equal(tf_text(spot_get_if_declared(op, state, "pool_type")), "ondemand");
}

/* Unknown if it cannot be told. */
static const tf_value *price_for(const spot_op *op, const tf_value *state) {
    if (!spot_has_fixed_price(op, state)) return &tf_null;
    const tf_value *class = spot_server_class_advisory(op, tf_text(tf_get(state, "server_class")));
    const char *price = spot_price_at(op->arena, class, SPOT_CLASS_ON_DEMAND_PRICE);
    return price ? tf_number(op->arena, price) : &tf_unknown;
}

/* A new pool's price stays unknown in its plan. The apply repeats that plan, and would fail if the
 * price had moved or could not be read, perhaps after it has deleted the pool's predecessor. */
static const tf_value *after_write(const spot_op *op, const tf_value *state) {
    if (!tf_is_unknown(tf_get(state, "on_demand_price"))) return state;
    return tf_with(op->arena, state, "on_demand_price",
                   tf_unknowns_as_null(op->arena, price_for(op, state)));
}

static const tf_value *after_read(const spot_op *op, const tf_value *prior, const tf_value *state) {
    const tf_value *price = price_for(op, state), *stored = tf_get(prior, "on_demand_price");
    return tf_with(op->arena, state, "on_demand_price",
                   tf_is_unknown(price) || tf_equal(price, stored) ? stored : price);
}

static bool complete_data_source(const tf_value **state, spot_op *op, const tf_value *pool) {
    (void)pool;
    *state = after_read(op, &tf_null, *state);
    return true;
}

const spot_feature spot_on_demand_price = {
    .fields = fields,
    .after_write = after_write,
    .after_read = after_read,
    .complete_data_source = complete_data_source,
};
