/* All that is done differently for Pulumi's Terraform bridge. Text belongs to the call's arena. */
#pragma once

#include "engine/kind.h"

bool spot_is_pulumi_version(const char *client_version);

/* Bridge 3.120 fails on a result whose timeouts hold a null, after the object is made, and forgets
 * the object. This plans `span` for `step` if it is null. Terraform would refuse such a plan. */
void spot_pulumi_fill_timeout(const spot_op *op, tf_change *change, const char *step,
                              tf_millis span);

/* True for a `name` that the bridge may have made up because the program left it out. */
bool spot_pulumi_made_up(const tf_call *call, const tf_value *name);

/* The commands that import the operation's object, indented. */
const char *spot_import_commands(const spot_op *op);
/* Each of these is an instruction, with no capital and no full stop. */
const char *spot_how_to_replace(const spot_op *op);
const char *spot_how_to_refresh(const spot_op *op);
const char *spot_how_to_apply_others_first(const spot_op *op);
const char *spot_how_to_rename(const spot_op *op);
const char *spot_how_to_round_a_bid(const tf_call *call);
/* How a configuration refers to the id of a resource of this type. */
const char *spot_id_reference(const spot_op *op, const char *type_name);
/* A sentence with a space before it, or "". */
const char *spot_note_on_taint(const spot_op *op);
/* How to make a replacement create the new object first, or delete the old one first. */
const char *spot_how_to_create_first(const spot_op *op);
const char *spot_how_to_delete_first(const spot_op *op);
/* Whether a new object that is returned together with an error reaches state, as tainted. */
bool spot_keeps_failed_creates(const spot_op *op);
const char *spot_what_follows_a_failed_create(const spot_op *op);
/* Whether a pool that is replaced is deleted before its cloudspace is updated. */
bool spot_deletes_children_first(const spot_op *op);
/* Whether the statuses in a prior state are fresh, unless the user chose otherwise. */
bool spot_refreshes_before_plan(const spot_op *op);
/* Whether a delete has a plan, and gets that plan's private state. */
bool spot_plans_deletes(const spot_op *op);
/* Whether each resource is planned just once in a run, apart from a replacement's second plan. */
bool spot_plans_each_resource_once(const spot_op *op);

/* Whether a create can be half of a replacement whose old object this process has not seen. */
bool spot_hides_predecessors(const spot_op *op);

/* Whole sentences. */
const char *spot_how_to_adopt_or_forget(const spot_op *op);
const char *spot_how_to_destroy_despite_plan(const spot_op *op);
/* A block, or under Pulumi a command, that adopts a pool under the resource name `label`. */
const char *spot_import_block(const spot_op *op, const char *type_name, const char *label,
                              const char *id);
