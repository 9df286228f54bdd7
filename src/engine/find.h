/* Finds an existing object. Results belong to the call's arena. */
#pragma once

#include "engine/operation.h"

/* Takes the operation's name from NAME or NAMESPACE/NAME, and returns the namespace, or null. */
const tf_value *spot_split_id(spot_op *op, const char *id);

/* The name that `config` gives under any of `keys`, which end at NULL; it may be unknown. Returns
 * NULL after reporting that there is none, or that they disagree. */
const tf_value *spot_lookup_key(tf_call *call, const tf_value *config, const char *const *keys);

/* Signs in and fetches the object that `id` stands for. Returns NULL after reporting why not;
 * `if_missing`, unless NULL, is the advice for an object that is not there. */
const tf_value *spot_find_by_id(spot_op *op, const char *id, const char *if_missing);

void spot_warn_if_being_deleted(spot_op *op, const tf_value *object);

/* The operation's object, for a refresh. It may come from a list that others share. */
spot_result spot_fetch_object(const spot_op *op);
/* Adds the object's entries in its parent to a successful result, for a kind that has any. With
 * `since`, as a poll. */
spot_result spot_with_parent(const spot_op *op, const spot_api *api, spot_result result,
                             tf_millis since);
