/* The steps that create_pool.c and delete_pool.c put in order. Those that return bool report their
 * failure. The arena owns the results. */
#pragma once

#include "features/replacement/key_holders.h"

/* The members of spot_pool_workflows. */
void spot_plan_key_check(spot_op *op, tf_change *change);
bool spot_create_pool(const tf_value **state, spot_op *op, const tf_change *change);
bool spot_delete_pool(spot_op *op, const tf_value *state);
const tf_value *spot_find_by_key(spot_op *op, const tf_value *config, bool offline);
const char *spot_key_and_name(tf_arena *arena, const tf_value *pool);

/* If the edit gives the pool a key, checks that it may have it. Otherwise `found` is left alone. */
bool spot_take_key(spot_key_holders *found, spot_op *op, const spot_edit *edit);
/* Sets op->name from the key in `state`. `predecessor` may be NULL. */
bool spot_derive_name(spot_op *op, const tf_value *state, const tf_value *predecessor);
/* Deletes a new pool that did not become ready, where that is safe, and adds the outcome to the
 * error. Returns whether the pool belongs in state. `predecessor` may be NULL. */
bool spot_roll_back(spot_op *op, const tf_value *planned, const tf_value *predecessor);

bool spot_check_no_failed_successor(spot_op *op, const tf_value *state);
bool spot_check_strict_delete(spot_op *op, const tf_value *state);
