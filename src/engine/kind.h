/* A kind is a table of fields and a list of features; the engine supplies its whole life cycle.
 * What hooks get and give belongs to the operation's arena. */
#pragma once

#include "api/kube/refusal.h"
#include "engine/field.h"
#include "engine/op.h"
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

/* One behaviour, with its fields and hooks, each of which may be NULL. Hooks must work in any order
 * of features. They run in the order of the kind's list, until one fails, or where it says so below
 * until one has an answer. */
typedef struct {
    const spot_field *fields;

    /* Planning */
    bool (*validate)(tf_call *call, const tf_value *config);
    /* Sets what depends on several arguments, before the engine looks at what changed. */
    void (*adjust_plan)(spot_op *op, tf_change *change);
    /* Warns of, or refuses, the finished plan. Also runs for a destroy. */
    void (*check_plan)(spot_op *op, const tf_change *change);

    /* Writing */
    /* Says what a change means for the API. It runs at plan too, so it makes no request. */
    void (*adjust_diff)(tf_arena *arena, spot_edit *edit);
    /* The last step before a patch, when op->live is set, and before the POST of a kind that has no
     * workflows, when `before` is null. */
    bool (*before_write)(spot_op *op, spot_edit *edit);
    /* Adds to a new object what no field stands for. */
    const tf_value *(*complete_object)(spot_op *op, const tf_value *object);
    /* The first feature that has advice, or wants a retry, decides. `written` is null for a delete,
     * and `message` is Spot's. */
    spot_refusal (*explain_refusal)(spot_op *op, const tf_value *written, const char *message);
    /* Fills in the unknown values that the object does not hold. */
    const tf_value *(*after_write)(const spot_op *op, const tf_value *state);

    /* Waiting, after a write */
    /* The default timeout if these settings ask for a wait, and otherwise 0. */
    tf_millis (*wants_wait)(const tf_value *planned);
    /* How far the object has got, such as "had won 1 of 3", or NULL if this feature is content.
     * The first feature that is not decides. */
    const char *(*progress)(spot_op *op, const tf_change *change, const tf_value *object);
    /* Warns, or fails, when time ran out while this feature's `progress` said `how_far`. */
    void (*report_wait_result)(spot_op *op, const tf_value *object, const char *how_far);

    /* Reading */
    /* Puts back what the API's answer must not change, and adds what it does not hold. */
    const tf_value *(*after_read)(const spot_op *op, const tf_value *prior, const tf_value *state);
    /* Warns, in a refresh, of what is wrong with the object. */
    void (*check_health)(spot_op *op, const tf_value *object, const tf_value *state);
    /* Adds to what the data source read. */
    bool (*complete_data_source)(const tf_value **state, spot_op *op, const tf_value *object);
} spot_feature;

#define FEATURES(...) ((const spot_feature *const[]){__VA_ARGS__, NULL})

/* Loops over the features of `kind` that have `hook`, with `each` as the feature. */
#define FOR_EACH_HOOK(each, kind, hook)                                           \
    for (const spot_feature *const *each##_at = (kind)->features, *(each) = NULL; \
         each##_at && ((each) = *each##_at) != NULL; each##_at++)                 \
        if ((each)->hook)

/* The steps whose order matters, for a kind that needs more than the engine's own. None is NULL. */
typedef struct {
    /* Runs before the features check the plan of a new object. */
    void (*plan_create)(spot_op *op, tf_change *change);
    /* As in tf_resource, once signed in. For `destroy`, op->live is set. */
    bool (*create)(const tf_value **state, spot_op *op, const tf_change *change);
    bool (*destroy)(spot_op *op, const tf_value *state);
    /* For a data source whose configuration has LOOKUP_ARGUMENTs: the name that they lead to, or
     * unknown if `offline`. It returns NULL if they are not used, or on failure. */
    const tf_value *(*find_name)(spot_op *op, const tf_value *config, bool offline);
    /* What a list resource shows for the object, or NULL for its name. */
    const char *(*display_name)(tf_arena *arena, const tf_value *object);
} spot_workflows;

struct spot_kind {
    const char *type_name, *noun, *doc;
    const char *api_kind, *plural;
    const spot_field *fields;
    const spot_feature *const *features;
    /* The argument that names a new object. With none, its name is a UUID. */
    const char *name_argument;
    spot_parent parent;
    bool must_be_ready; /* A wait that does not finish is an error, and never just a warning. */

    /* The rest may be NULL. */
    const spot_workflows *workflows;
    /* Adds to the error when a new object's name is taken. */
    void (*explain_name_conflict)(spot_op *op);
    /* True for an object that cannot be imported. With a call, it reports why. */
    bool (*forbids_import)(tf_call *call, const tf_value *object);
    /* What rackerlabs/spot let users set on the data source, to no effect. */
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

/* The field that has PROTECTS, or else the end of the table. */
const spot_field *spot_protecting_field(const spot_kind *kind);
bool spot_protects(const spot_kind *kind, const tf_value *state);
