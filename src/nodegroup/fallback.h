/* Which of its choices a group works towards, and when it goes on to another. */
#pragma once

#include "nodegroup/choices.h"
#include "nodegroup/group.h"

/* The choice in `arguments` that one of the group's pools stands for, or SPOT_NO_CHOICE. */
int spot_choice_of(const spot_group *group, const tf_value *arguments, const spot_op *pool);
/* Why a pool that serves should give way to another choice, such as "lost its bid", or NULL. */
const char *spot_problem_of(const spot_group *group, const spot_op *pool);

/* Once it is observed: keeps to the choice that it has a pool for, and otherwise takes the first.
 */
void spot_choose(spot_group *group);
/* Notes what became of the present choice, and takes another: one that it left and whose nodes have
 * come since, or else the first that it has not tried. False if there is none. */
bool spot_leave_choice(spot_group *group, const char *outcome);

/* What became of each choice that it left, a line each, or "". The call's arena owns it. */
const char *spot_describe_outcomes(const spot_group *group);
/* After an apply that went on to a fallback, or left one: says which serves, why and at what cost.
 */
void spot_report_choice(spot_group *group);
