/* A rollout that did not finish leaves several pools with one key, each made to replace the one
 * before. These tell them apart. Pools are API objects, and the list owns the results. */
#pragma once

#include "tfplugin6/value.h"

/* Holds the uid of the pool that this one was made to replace. */
#define SPOT_PREDECESSOR_PATH "metadata.annotations.terraform-provider-spot/replaces"

/* True if `pool` was made to replace `of`, which may be NULL. */
bool spot_is_successor(const tf_value *pool, const tf_value *of);

/* Each is NULL if the list has none. */
const tf_value *spot_predecessor_in(const tf_value *pools, const tf_value *pool);
const tf_value *spot_successor_in(const tf_value *pools, const tf_value *pool);
const tf_value *spot_newest_pool(const tf_value *pools);
/* The one to name for an import: the next apply then finishes the rollout. */
const tf_value *spot_oldest_pool(const tf_value *pools);
