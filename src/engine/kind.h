/* A kind is a table of fields and a list of features; the engine supplies its whole life cycle.
 * What hooks get and give belongs to the operation's arena. */
#ifndef SPOT_ENGINE_KIND_H
#define SPOT_ENGINE_KIND_H

#include "engine/failure.h"
#include "engine/field.h"
#include "engine/operation.h"
#include "tfplugin6/provider.h"

/* What a write is made from. A patch holds the fields that differ between `before` and `after`. */
typedef struct {
    const tf_value *before, *after, *config;
    const tf_value *forced; /* Use spot_edit_force. */
} spot_edit;

/* Sends a field even if it looks unchanged, for when state says nothing of the live value. */
void spot_edit_force(tf_arena *arena, spot_edit *edit, const char *name);

/* The object that must exist first. */
typedef struct {
    const char *attribute, *plural, *noun;
    const char *label; /* If set, a new object carries this label with the parent's name. */
    /* If set, the parent has a collection at the path `entries`, whose items name a child under
     * `entry_owner`. A child's fields and hooks find its own at SPOT_FROM_PARENT. */
    const char *entries, *entry_owner;
} spot_parent;

#define SPOT_FROM_PARENT "entriesInParent"

/* What a feature makes of a refused write. */
typedef struct {
    const char *advice;
    tf_millis retry_for;  /* How long to keep trying, within the timeout. */
    const char *obstacle; /* The name of a pool that is in the way, or NULL. */
} spot_refusal;

/* One behaviour, with its fields and hooks. Every member may be NULL. Each hook runs for every
 * feature of the kind that has it, in the order in which the kind lists them. */
typedef struct {
    const spot_field *fields;

    /* Planning */
    bool (*validate)(tf_call *call, const tf_value *config);
    /* Sees each object's stored state, before it is refreshed or planned. */
    void (*on_state_opened)(const spot_op *op, const tf_value *state);
    /* Sets what depends on several arguments, before the engine looks at what changed. */
    void (*adjust_plan)(spot_op *op, tf_change *change);
    /* Sets what depends on op->replaces. */
    void (*finish_plan)(spot_op *op, tf_change *change);
    /* Warns of, or refuses, the finished plan. Also runs for a destroy. */
    void (*check_plan)(spot_op *op, const tf_change *change);
    /* Fills values that follow from others, in plans and in every new state. */
    const tf_value *(*derive)(const spot_op *op, const tf_value *state);

    /* Writing */
    /* Says what a change means for the API. It runs at plan too, so it makes no request. */
    void (*adjust_diff)(tf_arena *arena, spot_edit *edit);
    /* The last step before a write; `before` is null for a create, and otherwise op->live is set.
     * In a create it may set op->name, and op->live to carry on with an object that an earlier run
     * made. */
    bool (*before_write)(spot_op *op, spot_edit *edit);
    /* Adds to a new object what no field stands for. */
    const tf_value *(*complete_object)(spot_op *op, const tf_value *object);
    /* The first feature that has advice, or wants a retry, decides. `written` is null for a delete,
     * and `message` is Spot's. */
    spot_refusal (*explain_refusal)(spot_op *op, const tf_value *written, const char *message);
    /* A paragraph to add when a new object's name is taken. May return NULL. */
    const char *(*explain_name_conflict)(spot_op *op);
    /* The last step of a create, after any wait. It may write, and replace `*object`. */
    bool (*finish_create)(spot_op *op, const tf_change *change, const tf_value **object);
    /* Whether to delete a new object again after a later step failed. With this hook, a new object
     * whose wait does not finish is always a failure. */
    bool (*undoes_create)(spot_op *op);
    /* Makes the new object fit to be deleted again. False, after adding why not to the error, if
     * it must stay. */
    bool (*before_undo)(spot_op *op, const tf_value *planned);
    /* Follows any failure of a create. */
    void (*after_failed_create)(spot_op *op, const tf_value *planned, bool is_tainted);
    /* Fills in the unknown values that the object does not hold. */
    const tf_value *(*after_write)(const spot_op *op, const tf_value *state);
    /* op->live is set. */
    bool (*before_delete)(spot_op *op, const tf_value *state);
    /* Puts back what `before_delete` did, when the object is staying after all. */
    void (*after_failed_delete)(spot_op *op, const tf_value *state);

    /* Waiting, after a write */
    /* The default timeout if these settings ask for a wait, and otherwise 0. */
    tf_millis (*wants_wait)(const tf_value *planned);
    /* How far the object has got, such as "had won 1 of 3", or NULL to stop waiting. */
    const char *(*progress)(spot_op *op, const tf_change *change, const tf_value *object);
    /* Warns, or fails, when time ran out while this feature's `progress` said `how_far`. */
    void (*report_wait_result)(spot_op *op, const tf_value *object, const char *how_far);

    /* Reading */
    /* Puts back what the API's answer must not change, and adds what it does not hold. */
    const tf_value *(*after_read)(const spot_op *op, const tf_value *prior, const tf_value *state);
    /* Warns, in a refresh, of what is wrong with the object. */
    void (*check_health)(spot_op *op, const tf_value *object, const tf_value *state);
    /* True for an object that cannot be imported. With a call, it reports why. */
    bool (*forbids_import)(tf_call *call, const tf_value *object);
    /* What a list resource shows for the object, in place of its name. May return NULL. */
    const char *(*display_name)(tf_arena *arena, const tf_value *object);
    /* For a data source whose configuration has LOOKUP_ARGUMENTs: checks them, and unless `offline`
     * returns the name that they lead to. It returns NULL if they are not used, or on failure. */
    const tf_value *(*find_name)(spot_op *op, const tf_value *config, bool offline);
    /* Adds to what the data source read. */
    bool (*complete_data_source)(const tf_value **state, spot_op *op, const tf_value *object);
} spot_feature;

#define FEATURES(...) ((const spot_feature *const[]){__VA_ARGS__, NULL})

/* Loops over the features of `kind` that have `hook`, with `each` as the feature. */
#define FOR_EACH_HOOK(each, kind, hook)                                           \
    for (const spot_feature *const *each##_at = (kind)->features, *(each) = NULL; \
         each##_at && ((each) = *each##_at) != NULL; each##_at++)                 \
        if ((each)->hook)

struct spot_kind {
    const char *type_name, *noun, *doc;
    const char *api_kind, *plural;
    const spot_field *fields;
    const spot_feature *const *features;
    /* The argument that names a new object. With none, its name is a UUID. */
    const char *name_argument;
    spot_parent parent;
    /* What rackerlabs/spot let users set on the data source, to no effect. May be NULL. */
    const char *const *ignored_in_data_source;
    const spot_field *data_source_fields; /* Set by spot_kind_assemble. */
};

/* A copy, in the arena, whose `fields` are all of the resource's. The engine works on these. */
const spot_kind *spot_kind_assemble(tf_arena *arena, const spot_kind *kind);

/* An attribute that another feature supplies, or null if the kind does not have it. */
const tf_value *spot_get_if_declared(const spot_op *op, const tf_value *state, const char *name);

/* The planned value if it is known and not the prior one, and otherwise null. */
const tf_value *spot_newly_planned(const tf_change *change, const char *name);

/* The name of the parent that an API object refers to, or NULL. */
const char *spot_parent_name(const spot_kind *kind, const tf_value *object);

#endif
