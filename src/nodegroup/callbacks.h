/* The library's callbacks for spot_nodegroup. Results belong to the call's arena. */
#pragma once

#include "nodegroup/group.h"

/* plan.c */
bool spot_plan_group(tf_call *call, tf_change *change);

/* lifecycle.c */
bool spot_create_group(const tf_value **state, tf_call *call, const tf_change *change);
bool spot_read_group(const tf_value **state, tf_call *call);
bool spot_update_group(const tf_value **state, tf_call *call, const tf_change *change);
bool spot_destroy_group(const tf_value **state, tf_call *call);

/* adopt.c */
bool spot_upgrade_group(const tf_value **state, tf_call *call, int64_t stored_version);
bool spot_move_to_group(const tf_value **stored, tf_call *call, const char *source_type,
                        int64_t source_version);
bool spot_import_group(const tf_value **state, tf_call *call, const char *id,
                       const tf_value *identity);
bool spot_list_groups(tf_call *call, tf_listing *listing, const tf_value *config);
