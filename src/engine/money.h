/* Prices, as canonical decimals. Results belong to the arena. */
#pragma once

#include "engine/field.h"

#define SPOT_BID_STEP "0.001"

/* The multiple of `step` within 1e-9 of `price`, or else `price`. Arithmetic in a configuration,
 * and Spot's own price feed, leave noise of that size. */
const char *spot_without_noise(tf_arena *arena, const char *price, const char *step);
/* Up to a multiple of `step`, not counting noise. */
const char *spot_round_up(tf_arena *arena, const char *price, const char *step);

/* The lowest rung of Spot's bid ladder at or above `price`. A rung meets every step rule that Spot
 * is reported to have had. */
const char *spot_next_rung(tf_arena *arena, const char *price);
bool spot_breaks_every_step_rule(tf_arena *arena, const char *bid);

/* Either may be NULL, for a price that is not known: that is never under or over another. */
bool spot_is_under(const char *price, const char *limit);
const char *spot_higher_price(const char *a, const char *b);

/* Reads a number, or one in a string with or without "$". NULL for anything else. */
const char *spot_price_in(tf_arena *arena, const tf_value *raw);

const char *spot_price_at(tf_arena *arena, const tf_value *object, const char *path);
/* What a winner pays for a server of the class: the higher of its market price and its floor. */
const char *spot_price_paid(tf_arena *arena, const tf_value *server_class);

/* A number that the API holds as a string. */
extern const spot_codec spot_price_codec;

// clang-format off
#define PRICE_FIELD(attribute, path, text) \
    {.name = (attribute), .type = TF_NUMBER, .flags = COMPUTED, .api = (path), \
     .codec = &spot_price_codec, .absent = &tf_null, .doc = (text)}
// clang-format on

tf_validator spot_validate_positive, spot_validate_bid;
