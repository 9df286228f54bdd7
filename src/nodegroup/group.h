/* A node group in one call, and the pools that it owns. The call's arena owns all of it. */
#pragma once

#include "engine/operation.h"
#include "nodegroup/next_step.h"
#include "rollout/drain_types.h"

#define SPOT_ROLE_PATH "metadata.annotations.terraform-provider-spot/role"
#define SPOT_TRIGGER_PATH "metadata.annotations.terraform-provider-spot/rotation-trigger"
/* The role of a first create's pool until the group is in state. It tells a killed create, which
 * the next one carries on with, from a group that another resource manages. */
#define SPOT_UNSAVED_ROLE "creating"

#define SPOT_GROUP_CREATE_TIMEOUT (2 * TF_HOUR)
#define SPOT_GROUP_UPDATE_TIMEOUT (4 * TF_HOUR)
#define SPOT_GROUP_DELETE_TIMEOUT (2 * TF_HOUR)

/* The data of the resource type. The first describes the group to the plan checks that it shares
 * with pools, and the others are the two kinds of pool, as a group uses them. */
typedef struct {
    spot_kind group;
    const spot_kind *spot, *on_demand;
} spot_group_kinds;

typedef struct {
    spot_op op; /* Its name is the group's id: CLOUDSPACE/KEY, or the name of a pool to adopt. */
    const spot_group_kinds *kinds;
    const tf_value *prior;     /* State, or null. */
    const tf_value *arguments; /* As configured, or null in a destroy. */
    const tf_value *wanted;    /* Those, with the choice that it works towards as the first. */
    const char *step;          /* In a write: "create", "update" or "delete". */
    spot_cloudspace_outlook outlook; /* In a delete. */

    /* Set by spot_observe. */
    const char *cloudspace;
    const char *key; /* NULL until an adopted pool is marked. */
    int count;
    spot_op *pools;       /* Each has its API object as `live`. */
    spot_seen_pool *seen; /* In the same order. */

    /* For a group with fallbacks. */
    int choice;
    const char **outcomes; /* For each choice that this call has left, why. NULL for the others. */
    const char *problem;   /* Why the pool that serves should give way, or NULL. */
    bool has_promoted;     /* This call has brought a pool into service. */
} spot_group;

/* Makes no request. */
spot_group spot_group_for(tf_call *call, const tf_value *prior, const tf_value *wanted);
/* Sets its key, and the id that follows from it. */
void spot_name_group(spot_group *group, const char *key);
/* An operation on one of the group's pools. `live` may be NULL, for one that is not made yet. */
spot_op spot_pool_op(const spot_group *group, bool on_demand, const tf_value *live);
bool spot_is_on_demand(const spot_group *group, const spot_op *pool);

/* These two take a group's state. */
bool spot_is_adopting(const tf_value *state);
spot_group_wants spot_wants_of(const tf_value *state);

/* True for an argument that only says how the provider behaves, and needs no request to change. */
bool spot_is_own_setting(const char *name);

const char *spot_role_name(spot_role role);
spot_role spot_role_of(const tf_value *pool);
/* By the annotation alone, which a pool that is removed before it was ever marked has too. */
bool spot_has_role(const tf_value *pool, spot_role role);
/* True for the pool of a first create that is not in state yet. */
bool spot_has_unsaved_role(const tf_value *pool);
/* True if every pool is what a killed first create left. */
bool spot_is_unsaved(const spot_group *group);
bool spot_has_wanted_trigger(const spot_group *group, const spot_op *pool);
/* The name of the pool that the wanted arguments call for, so that a repeated create makes one. */
const char *spot_wanted_pool_name(const spot_group *group);
