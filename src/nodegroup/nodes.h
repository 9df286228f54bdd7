/* The nodes of a group's pools. Those that return false have reported why. */
#pragma once

#include "nodegroup/group.h"

/* Lets `pool` own nodes that lack the pool label, if that is unambiguous. See SPOT_OWNS_UNLABELLED.
 */
void spot_claim_unlabelled_nodes(const spot_group *group, spot_op *pool);

/* Before a pool is made: refuses one whose nodes could never be waited for. */
bool spot_check_cluster_first(spot_group *group);

/* Waits until the pool's nodes can take pods. Those that joined before `since`, an RFC 3339 time or
 * NULL, count whatever their state. `is_hopeless` is set if no later wait could succeed either. */
bool spot_await_group_nodes(bool *is_hopeless, spot_group *group, spot_op *pool, const char *since);
