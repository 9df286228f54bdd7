/* What this run knows of each object that the CLI has shown it. */
#ifndef SPOT_ENGINE_PLANNED_ACTION_H
#define SPOT_ENGINE_PLANNED_ACTION_H

#include "engine/kind.h"

typedef enum {
    SPOT_UNSEEN,
    SPOT_IN_STATE, /* Its state was opened, and it has no plan yet, or is tainted. */
    SPOT_KEPT,     /* Unchanged, or updated in place. */
    SPOT_CREATED,
    SPOT_REPLACED, /* By a new object, which for a kind with chosen names has the same name. */
    SPOT_DESTROYED,
    SPOT_DELETING, /* A keyed pool whose delete this run has begun. */
    SPOT_GONE,     /* Not just planned: this run deleted it, or found it missing. */
} spot_planned_action;

spot_planned_action spot_action_for(const spot_op *op, const char *plural, const char *name);
void spot_set_action(const spot_op *op, const char *name, spot_planned_action action);
/* A list, in the arena, of the names in `plural` that have a action. */
const tf_value *spot_names_with_action(const spot_op *op, const char *plural);

/* Gives the parent's plan a moment to finish, if this run has begun it. That can only be so when
 * the child does not depend on the parent, and then the result is true. */
bool spot_await_parent_plan(const spot_op *op, const char *parent_name);

/* Sets op->replaces and op->hides_warnings, once `change->replace` is final. */
void spot_find_what_is_replaced(spot_op *op, const tf_change *change);
/* Records a plan that has no errors. */
void spot_record_plan(spot_op *op, const tf_change *change);
/* Drops from private state what spot_record_plan put there for later calls of the same change. */
void spot_forget_first_plan(tf_call *call);
/* In a delete: true if Terraform will make the object's replacement afterwards. */
bool spot_is_deleted_first(const spot_op *op);

/* Notes that a create of this run has made, or carries on with, the object with op->uid. */
void spot_note_made(const spot_op *op);
bool spot_was_made_by_this_run(const spot_op *op);

/* Notes whether a create has failed that needed `obstacle`, which is a pool's name or its scoped
 * key. That pool is then kept, since nothing has taken its place. */
void spot_note_failed_successor(const spot_op *op, const char *obstacle, bool has_failed);
bool spot_has_failed_successor(const spot_op *op, const char *obstacle);

#endif
