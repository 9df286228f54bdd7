/* The nodes of a group's pools. Those that return false have reported why. */
#pragma once

#include "nodegroup/group.h"

/* Lets `pool` own nodes that lack the pool label, if that is unambiguous. See SPOT_OWNS_UNLABELLED.
 */
void spot_claim_unlabelled_nodes(const spot_group *group, spot_op *pool);

/* Before a pool is made: refuses one whose nodes could never be waited for. */
bool spot_check_cluster_first(spot_group *group);

typedef struct {
    /* Nodes that joined before this RFC 3339 time count whatever their state. It may be NULL. */
    const char *since;
    tf_millis give_up_at; /* When to leave the pool for another choice, or 0 if there is none. */
    bool is_rebid;        /* As for spot_how_outbid. */

    /* The wait sets these. */
    const char
        *gave_up;     /* Why the pool was left, which is not reported. The call's arena owns it. */
    bool is_hopeless; /* No later wait could succeed either. */
} spot_node_wait;

/* Waits until the pool's nodes can take pods. It is false too if it gave up. */
bool spot_await_group_nodes(spot_node_wait *wait, spot_group *group, spot_op *pool);
