/* A group's state. Results belong to the call's arena. */
#pragma once

#include "engine/record.h"
#include "nodegroup/group.h"

/* `arguments`, with the computed attributes for the pools as they were last observed. */
const tf_value *spot_group_state(const spot_group *group, const tf_value *arguments);
/* The same, with the arguments that a group's only pool shows. With several pools they stay those
 * of `stored`, which were the last to be completed. NULL after reporting a malformed object. */
const tf_value *spot_live_group_state(spot_group *group, const tf_value *stored);
/* One item of `pools`. */
const tf_value *spot_pool_entry(tf_arena *arena, const tf_value *pool, bool on_demand);

/* True if the pools in `state` leave no step to take. */
bool spot_is_settled(const tf_value *state);
int64_t spot_servers_in(const tf_value *state);
/* Unknown unless the arguments alone give it. */
const tf_value *spot_planned_cost(tf_arena *arena, const tf_value *planned);

/* Tells the run's record of each pool in `state`, for the plans of their cloudspace and of others.
 */
void spot_note_pools(const spot_group *group, const tf_value *state, spot_planned_action action);

/* A refresh leaves its spot_problem_of in private state, so that the plan and the apply's repeat of
 * it agree, whatever the market does in between. Either may be NULL. */
void spot_note_problem(tf_call *call, const char *problem);
const char *spot_noted_problem(const tf_call *call);
