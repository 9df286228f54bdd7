/* Gives each of a group's choices the plan checks of a pool resource. */
#pragma once

#include "nodegroup/group.h"

/* For a plan that has work to do, and wants a pool. */
void spot_check_as_pools(const spot_group *group, const tf_change *change);
