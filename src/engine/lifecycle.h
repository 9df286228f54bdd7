/* The steps that every kind shares, for the engine alone. Results belong to the call's arena. */
#ifndef SPOT_ENGINE_LIFECYCLE_H
#define SPOT_ENGINE_LIFECYCLE_H

#include "kind.h"

bool spot_plan(tf_call *call, tf_change *change);
bool spot_create(const tf_value **state, tf_call *call, const tf_change *change);
bool spot_update(const tf_value **state, tf_call *call, const tf_change *change);
bool spot_destroy(const tf_value **state, tf_call *call);
bool spot_read(const tf_value **state, tf_call *call);
bool spot_upgrade(const tf_value **state, tf_call *call, int64_t stored_version);
bool spot_import(const tf_value **state, tf_call *call, const char *id, const tf_value *identity);
bool spot_list_all(tf_call *call, tf_listing *listing, const tf_value *config);

/* Adds the name, the namespace, local defaults and derived values where `state` lacks them. */
const tf_value *spot_complete_state(const spot_op *op, const tf_value *state);

/* The name of the parent that an API object refers to, or NULL. */
const char *spot_parent_name(const spot_kind *kind, const tf_value *object);
/* Puts the parent into a successful result, for a kind that reads it. With `since`, as a poll. */
spot_result spot_with_parent(const spot_op *op, const spot_api *api, spot_result result,
                             tf_millis since);

/* False after reporting that deletion_protection forbids it. */
bool spot_may_destroy(spot_op *op, const tf_value *state);

/* What follows a successful write: the wait, if one is wanted, and the new state. */
const tf_value *spot_finish_write(spot_op *op, const tf_value *planned, const tf_value *object,
                                  tf_millis deadline);

#endif
