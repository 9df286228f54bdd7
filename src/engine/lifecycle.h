/* The library's callbacks, which every kind shares. Results belong to the call's arena. */
#pragma once

#include "engine/operation.h"

/* `kind` is assembled. The schemas belong to the arena. */
tf_resource spot_resource_of(tf_arena *arena, const spot_kind *kind);
tf_source spot_data_source_of(tf_arena *arena, const spot_kind *kind);

bool spot_plan(tf_call *call, tf_change *change);
bool spot_create(const tf_value **state, tf_call *call, const tf_change *change);
bool spot_update(const tf_value **state, tf_call *call, const tf_change *change);
bool spot_destroy(const tf_value **state, tf_call *call);
bool spot_read(const tf_value **state, tf_call *call);
bool spot_upgrade(const tf_value **state, tf_call *call, int64_t stored_version);
bool spot_import(const tf_value **state, tf_call *call, const char *id, const tf_value *identity);
bool spot_list_all(tf_call *call, tf_listing *listing, const tf_value *config);

/* False for an update that spot_plan found to change only the provider's own settings. */
bool spot_plan_has_write(const tf_change *change);
