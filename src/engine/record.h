/* The run's record, through which one resource's calls inform another's. With no run, or a NULL
 * name or key, nothing is noted. The run owns what is recalled, and the arena owns lists. */
#pragma once

#include "engine/operation.h"

/* The caller owns the run, which owns `client`. */
spot_run *spot_run_new(spot_client *client, bool is_pulumi);
void spot_run_free(spot_run *run);
void spot_note_refresh(const spot_op *op);

typedef enum {
    SPOT_UNSEEN,
    SPOT_IN_STATE, /* Its state was opened, and it has no plan yet, or is tainted. */
    SPOT_KEPT,     /* Unchanged, or updated in place. */
    SPOT_CREATED,
    SPOT_REPLACED, /* By a new object, which for a kind with chosen names has the same name. */
    SPOT_DESTROYED,
    SPOT_DELETING, /* A pool whose delete this run has begun. */
    SPOT_GONE,     /* Not just planned: this run deleted it, or found it missing. */
} spot_planned_action;

spot_planned_action spot_action_for(const spot_op *op, const char *plural, const char *name);
void spot_set_action(const spot_op *op, const char *name, spot_planned_action action);
/* A list, in the arena, of the names in `plural` that have a action. */
const tf_value *spot_names_with_action(const spot_op *op, const char *plural);

/* Makes the object SPOT_IN_STATE, and notes whether `state` protects it. */
void spot_note_stored_state(const spot_op *op, const tf_value *state);
/* NULL unless the object is protected. Then its parent's name, or "" if it has none. */
const char *spot_protected_under(const spot_op *op, const char *plural, const char *name);

/* Notes that a create of this run has made, or carries on with, the object with op->uid. */
void spot_note_made(const spot_op *op);
bool spot_was_made_by_this_run(const spot_op *op);

/* Notes whether a create has failed that needed `obstacle`, which is a pool's name or its scoped
 * key. That pool is then kept, since nothing has taken its place. */
void spot_note_failed_successor(const spot_op *op, const char *obstacle, bool has_failed);
bool spot_has_failed_successor(const spot_op *op, const char *obstacle);

/* Claims a scoped key for the pool named `owner`, or with NULL for a new one. False if another
 * resource has claimed it. */
bool spot_claim_key_in_plan(const spot_op *op, const char *key, const char *owner);
bool spot_claim_key_in_write(const spot_op *op, const char *key);
/* False if another resource's plan has turned autoscaling on in that cloudspace. */
bool spot_claim_autoscaler(const spot_op *op, const char *cloudspace);
void spot_note_gives_up_autoscaler(const spot_op *op);
bool spot_gives_up_autoscaler(const spot_op *op, const char *name);
/* The pool that this run deletes under a scoped key, or NULL. */
void spot_note_deleted_holder(const spot_op *op, const char *key, const tf_value *pool);
const tf_value *spot_deleted_holder(const spot_op *op, const char *key);

/* An index of rollouts: `pool` was made to replace the one with `old_uid`, which may be NULL. */
void spot_note_lineage(const spot_op *op, const tf_value *pool, const char *old_uid);
void spot_note_lineage_is_whole(const spot_op *op);
bool spot_lineage_is_whole(const spot_op *op);
/* The pool that was made to replace the operation's, or null. */
const tf_value *spot_noted_successor(const spot_op *op);
/* The name of the pool that the operation's was made to replace, or NULL if that is gone. */
const char *spot_noted_predecessor(const spot_op *op);

/* For a parent's plan, and then for its child's. The attribute is one whose change Spot is likely
 * to refuse, or NULL. */
void spot_note_doubtful_update(const spot_op *op, const char *attribute);
const char *spot_doubtful_update_of_parent(const spot_op *op, const char *name);
/* A parent's setting, or null: as it is planned in this run, or else as it was read. */
void spot_note_planned_setting(const spot_op *op, const tf_change *change, const spot_field *field);
void spot_note_live_setting(const spot_op *op, const char *parent, const spot_field *field,
                            const tf_value *value);
const tf_value *spot_noted_setting(const spot_op *op, const char *parent, const spot_field *field);
/* True if a new parent's name is not known, so that it has no settings here. */
bool spot_has_unnamed_parent(const spot_op *op);

/* The CLI plans unrelated resources at the same time, in no order. This gives the other calls a
 * moment to note what `is_known` needs. It gives up when nothing new has been noted for `quiet`
 * on the wall clock, and at once if several calls are waiting, since each holds one of the CLI's
 * few workers. */
typedef enum { SPOT_KNOWN, SPOT_NEVER_NOTED, SPOT_DID_NOT_WAIT } spot_run_wait;
spot_run_wait spot_run_await(spot_run *run, tf_millis quiet, bool (*is_known)(const void *context),
                             const void *context);
/* Gives the parent's plan a moment to finish, if this run has begun it. That can only be so when
 * the child does not depend on the parent, and then the result is true. */
bool spot_await_parent_plan(const spot_op *op, const char *parent_name);
