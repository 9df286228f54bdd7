/* Prices, as canonical decimals. Results belong to the arena. */
#ifndef SPOT_ENGINE_MONEY_H
#define SPOT_ENGINE_MONEY_H

#include "field.h"

#define SPOT_BID_STEP "0.001"

/* The multiple of `step` within 1e-9 of `price`, or else `price`. Arithmetic in a configuration,
 * and Spot's own price feed, leave noise of that size. */
const char *spot_without_noise(tf_arena *arena, const char *price, const char *step);
/* Up to a multiple of `step`, not counting noise. */
const char *spot_round_up(tf_arena *arena, const char *price, const char *step);

/* Reads a number, or one in a string with or without "$". NULL for anything else. */
const char *spot_price_in(tf_arena *arena, const tf_value *raw);

/* A number that the API holds as a string. */
extern const spot_codec spot_price_codec;

// clang-format off
#define PRICE_FIELD(attribute, path, text) \
    {.name = (attribute), .type = TF_NUMBER, .flags = COMPUTED, .api = (path), \
     .codec = &spot_price_codec, .absent = &tf_null, .doc = (text)}
// clang-format on

tf_validator spot_validate_positive, spot_validate_bid;

#endif
