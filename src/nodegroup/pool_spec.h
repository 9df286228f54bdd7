/* Turns a group's arguments into those of a pool, so that the pools' own fields make the requests.
 * Results belong to the call's arena. */
#pragma once

#include "nodegroup/group.h"

/* The attributes that a group's `state` shares with `pool`'s kind. Null stays null. */
const tf_value *spot_as_pool(const spot_op *pool, const tf_value *state);
/* What `pool` should be now. It is one of the group's, or has no `live` and is about to be made. */
const tf_value *spot_wanted_of_pool(const spot_group *group, const spot_op *pool);
/* From what `pool` is to that. False after reporting a malformed object. */
bool spot_edit_for_pool(spot_edit *edit, const spot_group *group, spot_op *pool);
/* What the wanted pool should have at SPOT_FALLBACK_PATH. */
const tf_value *spot_fallback_mark(const spot_group *group);
