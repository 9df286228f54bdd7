/* What a plan says of the work that a group's apply will do. */
#pragma once

#include "nodegroup/group.h"

/* True if the change calls for another pool, or may once its values are known. */
bool spot_needs_new_pool(const tf_change *change);
/* For an update that has work to do. */
void spot_describe_update(spot_group *group, const tf_change *change);
