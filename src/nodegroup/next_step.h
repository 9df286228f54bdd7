/* Decides what a node group does next. It makes no request, and keeps nothing between calls. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With this many pools, a group gives one up before it makes another, if it safely can. */
enum { SPOT_MOST_POOLS = 3 };

/* An annotation on each pool holds its role, so that a killed run loses nothing. */
typedef enum {
    SPOT_ADOPTED,  /* It has no annotation yet. */
    SPOT_STARTING, /* Its nodes have not been seen to take pods. */
    SPOT_SERVING,
    SPOT_RETIRING, /* Its nodes may be cordoned. */
    SPOT_BEING_DELETED,
} spot_role;

typedef struct {
    spot_role role;
    bool matches;     /* It has the chosen class and type, and the rotation_trigger. */
    bool needs_patch; /* It matches, but its bid, count, bounds or node metadata do not. */
    bool autoscales, has_servers;
    /* The rest is what this run has seen or done. */
    bool can_take_pods, is_drained, lacks_nodes;
    int64_t most_servers;
} spot_seen_pool;

typedef struct {
    bool pool, autoscaler;
} spot_group_wants;

typedef enum {
    SPOT_STEP_NONE,
    SPOT_STEP_MARK,
    SPOT_STEP_CREATE,
    SPOT_STEP_RESTORE, /* Uncordon it, and make it SPOT_STARTING again. */
    SPOT_STEP_PATCH,
    SPOT_STEP_AWAIT_NODES,
    SPOT_STEP_PROMOTE,   /* Make it SPOT_SERVING. */
    SPOT_STEP_HAND_OVER, /* Give it the autoscaler, which `other` has. */
    SPOT_STEP_RETIRE,    /* Make it SPOT_RETIRING, and stop its autoscaler. */
    SPOT_STEP_DRAIN,     /* Its pods go to `other`. */
    SPOT_STEP_DELETE,    /* And wait until it is gone. */
} spot_action;

typedef struct {
    spot_action action;
    int pool, other; /* Indexes, or -1 for none. */
} spot_step;

spot_step spot_next_step(spot_group_wants wants, const spot_seen_pool *pools, int count);
