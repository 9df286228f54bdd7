/* A group's choices of server: its own class and bid, and then each of its fallbacks. `arguments`
 * is a group's state or configuration, and the arena owns the results. */
#pragma once

#include "engine/operation.h"

/* On a pool that was made for a fallback: the spot_choice_name of the first choice at that time.
 * The pool keeps its place only while that stays the same. */
#define SPOT_FALLBACK_PATH "metadata.annotations.terraform-provider-spot/fallback-for"

enum { SPOT_NO_CHOICE = -1 };

extern const spot_field spot_fallback_fields[];
bool spot_validate_choices(tf_call *call, const tf_value *config);

int spot_choice_count(const tf_value *arguments);
/* `arguments`, with that choice in the place of the first. */
const tf_value *spot_with_choice(tf_arena *arena, const tf_value *arguments, int index);
/* `arguments`, with the bid of one of its fallbacks changed. */
const tf_value *spot_with_fallback_bid(tf_arena *arena, const tf_value *arguments, int index,
                                       const tf_value *bid);

/* Each `choice` has server_class, on_demand and perhaps bid_price, as an item of `pools` does. */

/* Such as "gp.vs1.large-dfw" or "on-demand gp.vs1.large-dfw". */
const char *spot_choice_name(tf_arena *arena, const tf_value *choice);
const tf_value *spot_choice_named(tf_arena *arena, const char *name);
/* True if both are known, and have one class and one type of server. */
bool spot_is_same_server(const tf_value *a, const tf_value *b);
/* The index of the choice that a pool like `choice` stands for, or SPOT_NO_CHOICE. `fallback_for`
 * is its SPOT_FALLBACK_PATH, or NULL. */
int spot_find_choice(tf_arena *arena, const tf_value *arguments, const tf_value *choice,
                     const char *fallback_for);

/* What `servers` of it cost in an hour now, or NULL if that is not known. */
const char *spot_cost_of_choice(const spot_op *op, const tf_value *choice, int64_t servers);
/* False if its bid is under today's price. */
bool spot_could_win(const spot_op *op, const tf_value *choice);
