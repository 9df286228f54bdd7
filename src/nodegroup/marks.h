/* Writes the annotations that say whose a pool is, and what its role is. Those that return false
 * have reported why. The call's arena owns the results. */
#pragma once

#include "nodegroup/group.h"

/* `object`, which may be a patch, with the marks of the group. */
const tf_value *spot_with_marks(const spot_group *group, const tf_value *object, const char *role,
                                const tf_value *trigger);
bool spot_mark_adopted(spot_group *group, spot_op *pool);
/* `outcome` is a sentence on what became of the pool. */
bool spot_refuse_lost_annotations(spot_op *pool, const char *outcome);

/* The first reports nothing. */
spot_result spot_set_role(spot_op *pool, spot_role role);
bool spot_change_role(spot_op *pool, spot_role role);
