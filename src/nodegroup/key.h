/* Keeps a group from taking a key that is in use. */
#pragma once

#include "nodegroup/group.h"

/* For a new group, or one that adopts a pool, once signed in. It observes the group. False after
 * reporting that the wanted key is taken, or that this cannot be told. */
bool spot_check_group_key(spot_group *group);
