/* What a plan says of the work that a group's apply will do. */
#pragma once

#include "nodegroup/group.h"

/* The choice in `arguments` that the only pool in the state `prior` stands for. SPOT_NO_CHOICE if
 * there is none, or it has several pools and the first choice has changed. */
int spot_serving_choice(tf_arena *arena, const tf_value *prior, const tf_value *arguments);
/* The same for the planned arguments, unless the change calls for another pool, or may. */
int spot_kept_choice(tf_arena *arena, const tf_change *change);

/* For a group that stays on a fallback, when an earlier choice could win again. */
void spot_point_out_saving(spot_group *group, const tf_change *change);
/* For an update that has work to do. */
void spot_describe_update(spot_group *group, const tf_change *change);
