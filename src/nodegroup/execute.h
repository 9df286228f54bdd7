/* Takes a group's steps. Those that return false have reported why. */
#pragma once

#include "nodegroup/group.h"

/* Observes, takes the next step, and repeats until none is left. The group is signed in, and has
 * its `step` and its deadline. `is_hopeless` is set if Spot's answers rule a node group out. */
bool spot_converge(bool *is_hopeless, spot_group *group);
