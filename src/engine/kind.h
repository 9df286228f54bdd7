/* A kind is a table of fields and a list of features; the engine supplies its whole life cycle.
 * What hooks get and give belongs to the operation's arena. */
#ifndef SPOT_ENGINE_KIND_H
#define SPOT_ENGINE_KIND_H

#include "failure.h"
#include "field.h"
#include "operation.h"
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
    bool is_read;      /* Fields and hooks find the parent at the path "parent". */
} spot_parent;

/* What a feature makes of a refused write. */
typedef struct {
    const char *advice;
    tf_millis retry_for; /* How long to keep trying, within the timeout. */
} spot_refusal;

/* One behaviour, with its fields and hooks. Every member may be NULL. Each hook runs for every
 * feature of the kind that has it, in the order in which the kind lists them. */
typedef struct {
    const spot_field *fields;

    /* Planning */
    bool (*validate)(tf_call *call, const tf_value *config);
    /* Sets what depends on several arguments, before the engine looks at what changed. */
    void (*adjust_plan)(spot_op *op, tf_change *change);
    /* Warns of, or refuses, the finished plan. Also runs for a destroy. */
    void (*check_plan)(spot_op *op, const tf_change *change);
    /* Fills values that follow from others, in plans and in every new state. */
    const tf_value *(*derive)(const spot_op *op, const tf_value *state);

    /* Writing */
    /* Says what a change means for the API. It runs at plan too, so it makes no request. */
    void (*adjust_diff)(tf_arena *arena, spot_edit *edit);
    /* The last step before a write; `before` is null for a create. */
    bool (*before_write)(spot_op *op, spot_edit *edit);
    /* Adds to a new object what no field stands for. */
    const tf_value *(*complete_object)(spot_op *op, const tf_value *object);
    /* The first feature that has advice, or wants a retry, decides. */
    spot_refusal (*explain_refusal)(spot_op *op, const tf_value *written);
    bool (*before_delete)(spot_op *op, const tf_value *state);

    /* Waiting, after a write */
    /* The default timeout if these settings ask for a wait, and otherwise 0. */
    tf_millis (*wants_wait)(const tf_value *planned);
    /* How far the object has got, such as "has won 1 of 3 servers", or NULL to stop waiting. */
    const char *(*progress)(spot_op *op, const tf_change *change, const tf_value *object);
    /* Warns, or fails, if the wait ended before the object was ready. */
    void (*report_wait_result)(spot_op *op, const tf_change *change, const tf_value *object);

    /* Reading */
    /* Puts back what the API's answer must not change. */
    const tf_value *(*after_read)(tf_arena *arena, const tf_value *prior, const tf_value *state);
    /* True for an object that cannot be imported. With a call, it reports why. */
    bool (*forbids_import)(tf_call *call, const tf_value *object);
    /* Adds to what the data source read. */
    bool (*complete_data_source)(const tf_value **state, spot_op *op, const tf_value *object);
} spot_feature;

#define FEATURES(...) ((const spot_feature *const[]){__VA_ARGS__, NULL})

/* Loops over the features of `kind` that have `hook`, with `each` as the feature. */
#define FOR_EACH_HOOK(each, kind, hook)                                         \
    for (const spot_feature *const *each##_at = (kind)->features, *each = NULL; \
         each##_at && ((each) = *each##_at) != NULL; each##_at++)               \
        if ((each)->hook)

struct spot_kind {
    const char *type_name, *noun, *doc;
    const char *api_kind, *plural;
    const spot_field *fields;
    const spot_feature *const *features;
    /* The argument that names a new object. With none, its name is a UUID. */
    const char *name_argument;
    spot_parent parent;
    /* Attributes that rackerlabs/spot let users set on the data source, to no effect. May be NULL.
     */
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
