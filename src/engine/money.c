#include "engine/money.h"

#include "api/spot/catalogue.h"
#include "engine/pulumi.h"
#include "tfplugin6/decimal.h"

const char *spot_without_noise(tf_arena *arena, const char *price, const char *step) {
    static const char noise[] = "0.000000001";
    /* A shorter price is either a multiple or further from one than that. */
    if (tf_decimal_places(price) < 9 && tf_decimal_places(step) < 9) return price;
    const char *below = tf_decimal_floor(arena, price, step);
    const char *above = tf_decimal_ceiling(arena, price, step);
    const char *over = tf_decimal_subtract(arena, price, below);
    const char *under = tf_decimal_subtract(arena, above, price);
    bool nearer_below = tf_decimal_compare(over, under) <= 0;
    if (tf_decimal_compare(nearer_below ? over : under, noise) > 0) return price;
    return nearer_below ? below : above;
}

const char *spot_round_up(tf_arena *arena, const char *price, const char *step) {
    return tf_decimal_ceiling(arena, spot_without_noise(arena, price, step), step);
}

const char *spot_next_rung(tf_arena *arena, const char *price) {
    static const char *const rungs[] = {"0.01", "0.02", "0.03", "0.04", "0.06", "0.08",
                                        "0.1",  "0.13", "0.16", "0.19", "0.22"};
    price = spot_without_noise(arena, price, SPOT_BID_STEP);
    for (size_t i = 0; i < TF_COUNT(rungs); i++)
        if (tf_decimal_compare(price, rungs[i]) <= 0) return rungs[i];
    const char *last = rungs[TF_COUNT(rungs) - 1];
    return tf_decimal_add(
        arena, last, tf_decimal_ceiling(arena, tf_decimal_subtract(arena, price, last), "0.05"));
}

/* The rules were multiples of 0.005; then multiples of 0.01 above 0.05; then the ladder. */
bool spot_breaks_every_step_rule(tf_arena *arena, const char *bid) {
    return spot_is_under("0.05", bid) && spot_is_under(bid, spot_round_up(arena, bid, "0.005"));
}

bool spot_is_under(const char *price, const char *limit) {
    return price && limit && tf_decimal_compare(price, limit) < 0;
}

const char *spot_higher_price(const char *a, const char *b) {
    return !a || spot_is_under(a, b) ? b : a;
}

const char *spot_price_in(tf_arena *arena, const tf_value *raw) {
    if (raw->type == TF_NUMBER) return raw->text;
    if (raw->type != TF_STRING) return NULL;
    size_t sign = raw->text[0] == '$';
    return tf_decimal_parse(arena, raw->text + sign, raw->length - sign);
}

const char *spot_price_at(tf_arena *arena, const tf_value *object, const char *path) {
    return spot_price_in(arena, tf_dig(object, path));
}

const char *spot_price_paid(tf_arena *arena, const tf_value *server_class) {
    const char *market = spot_price_at(arena, server_class, SPOT_CLASS_MARKET_PRICE);
    return market ? spot_higher_price(market, spot_price_at(arena, server_class, SPOT_CLASS_FLOOR))
                  : NULL;
}

static const tf_value *encode_price(tf_arena *arena, const tf_value *value) {
    return tf_is_null(value)
               ? value
               : tf_string(arena, spot_without_noise(arena, value->text, SPOT_BID_STEP));
}

static const tf_value *decode_price(tf_arena *arena, const tf_value *raw, const tf_value *object) {
    (void)object;
    if (tf_is_empty(raw)) return &tf_null;
    const char *price = spot_price_in(arena, raw);
    return price ? tf_number(arena, spot_without_noise(arena, price, "0.000001")) : NULL;
}

const spot_codec spot_price_codec = {encode_price, decode_price};

bool spot_validate_positive(tf_call *call, const tf_path *path, const tf_value *value) {
    return tf_decimal_compare(spot_without_noise(call->arena, value->text, "1"), "0") > 0 ||
           tf_error(call, path, "Invalid amount", "%s is %s. It must be above 0.",
                    tf_path_text(call->arena, path), value->text);
}

bool spot_validate_bid(tf_call *call, const tf_path *path, const tf_value *value) {
    if (!spot_validate_positive(call, path, value)) return false;
    const char *bid = spot_without_noise(call->arena, value->text, SPOT_BID_STEP);
    if (tf_decimal_places(bid) <= 3) return true;
    const char *below = tf_decimal_floor(call->arena, bid, SPOT_BID_STEP);
    if (tf_decimal_compare(below, "0") == 0) below = SPOT_BID_STEP;
    return tf_error(call, path, "Bid has more than three decimals",
                    "Spot takes bids in steps of 0.001, and %s is %.24s. The nearest valid bids "
                    "are %s and %s. To round a computed bid up, %s.",
                    tf_path_text(call->arena, path), bid, below,
                    tf_decimal_add(call->arena, below, SPOT_BID_STEP),
                    spot_how_to_round_a_bid(call));
}
