/* Which pools have a key, and what each is to a pool that wants it. The arena owns the results. */
#pragma once

#include "engine/operation.h"
#include "features/replacement/lineage.h"

/* Set on a pool that was saved as tainted. */
#define SPOT_TAINTED_PATH "metadata.annotations.terraform-provider-spot/tainted"

/* Each may be NULL. */
typedef struct {
    const tf_value *predecessor; /* The pool that a create replaces. */
    const tf_value *successor;   /* What an earlier try at the same create left behind. */
    const tf_value *autoscaled;  /* The earlier pool that has the autoscaler. */
    const tf_value *stranger;    /* A pool that is in the way. */
} spot_key_holders;

/* `listed` is from spot_pools_of, which may be old, so a pool that has the key there is read again.
 * The body is that pool, with its plural and type_name, or null if it does not hold the key now. */
spot_result spot_confirm_key_holder(const spot_op *op, const tf_value *listed, const char *key);

/* For the key in `edit->after`. False after reporting a failure. */
bool spot_find_key_holders(spot_key_holders *found, spot_op *op, const spot_edit *edit);

/* True if this run has seen the pool in state, and has not planned to keep it. */
bool spot_is_going(const spot_op *op, const char *plural, const tf_value *pool);

/* The first attribute in which `pool` could not be changed to match `wanted`, or NULL. */
const char *spot_immutable_difference(const spot_op *op, const tf_value *pool,
                                      const tf_value *wanted);
/* True if Terraform could be replacing `pool` by one with the `wanted` arguments. It shows a
 * provider nothing of the old object before it applies a create_before_destroy, so only a change
 * that needs a replacement, or a taint, tells that from lost state. */
bool spot_needs_replacing(const spot_op *op, const tf_value *pool, const tf_value *wanted);
