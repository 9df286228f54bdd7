/* How a pool's nodes stand, for plans and for the status command. Pools are API objects. */
#pragma once

#include "engine/operation.h"
#include "rollout/nodes.h"

/* All of a cloudspace's nodes, listed once a process and given up on within seconds. The client
 * owns the list. */
spot_result spot_nodes_advisory(const spot_op *op, const char *cloudspace);
/* From that list. False if the cluster does not answer. */
bool spot_count_nodes_advisory(spot_node_count *count, const spot_op *op, const tf_value *pool);

/* Warns of a pool that has servers, and no node that can take pods. */
void spot_check_usable_nodes(spot_op *op, const tf_value *pool);
/* True if it lacks servers or nodes, and has not been changed within `patience`. A node that is
 * only cordoned is not lacking. */
bool spot_stays_short(const spot_op *op, const tf_value *pool, tf_millis patience);
