/* All that is done differently for Pulumi's Terraform bridge. Text belongs to the call's arena. */
#ifndef SPOT_ENGINE_PULUMI_H
#define SPOT_ENGINE_PULUMI_H

#include "kind.h"

bool spot_is_pulumi_version(const char *client_version);

/* Bridge 3.120 fails on a result whose timeouts hold a null, after the object is made, and forgets
 * the object. This plans `span` for `step` if it is null. Terraform would refuse such a plan. */
void spot_pulumi_fill_timeout(const spot_op *op, tf_change *change, const char *step,
                              tf_millis span);

/* True for a `name` that the bridge may have made up because the program left it out. */
bool spot_pulumi_made_up(const tf_call *call, const tf_value *name);

/* The commands that import the operation's object, indented. */
const char *spot_import_commands(const spot_op *op);
/* How to make a replacement delete the old object first. */
const char *spot_how_to_delete_first(const spot_op *op);
/* What becomes of a new object that is returned together with an error. */
const char *spot_what_follows_a_failed_create(const spot_op *op);

#endif
