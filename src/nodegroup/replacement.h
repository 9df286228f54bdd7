/* Keeps a group that has nodes from being deleted only to be made again. Each check returns false
 * after reporting that. */
#pragma once

#include "engine/operation.h"

bool spot_refuse_group_replacement(spot_op *op, const char *cause);
/* In a plan, for -replace. */
bool spot_check_forced_replacement(spot_op *op);
/* At the end of a plan: leaves what the next plan and the delete need, in private state. */
void spot_note_group_plan(const spot_op *op, const tf_change *change);
/* In a delete. A plan sees nothing of a tainted group, and misses one whose key changes too. */
bool spot_check_group_delete(spot_op *op, const tf_value *state);
