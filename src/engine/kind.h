/* A kind is a table of fields and a few hooks; the engine supplies its whole life cycle.
 * What hooks get and give belongs to the call's arena. */
#ifndef SPOT_ENGINE_KIND_H
#define SPOT_ENGINE_KIND_H

#include "field.h"
#include "operation.h"
#include "tfplugin6/provider.h"

/* What a write is made from: the rows that differ. An unknown in `before` forces a row in. */
typedef struct {
    const tf_value *before, *after, *config;
} spot_edit;

/* The object that must exist first. */
typedef struct {
    const char *attribute, *plural, *noun;
    const char *label; /* If set, a new object carries this label with the parent's name. */
    bool is_read;      /* Rows and hooks find the parent at the path "parent". */
} spot_parent;

/* What a kind makes of a refused write. */
typedef struct {
    const char *advice;
    tf_millis patience; /* How long to keep trying, within the timeout. */
} spot_refusal;

struct spot_kind {
    const char *type_name, *noun, *doc;
    const char *api_kind, *plural;
    const spot_field *fields;
    /* The argument that names a new object. With none, its name is a UUID. */
    const char *name_argument;
    spot_parent parent;

    /* Every hook may be NULL. */
    bool (*validate)(tf_call *call, const tf_value *config);
    /* Sets what depends on several arguments, before the engine judges the change. */
    void (*plan)(tf_arena *arena, tf_change *change);
    /* Warns of, or refuses, the finished plan. Also runs for a destroy. */
    void (*review)(spot_op *op, const tf_change *change);
    /* Fills values that follow from others, in plans and in every new state. */
    const tf_value *(*derive)(tf_arena *arena, const tf_value *state);
    /* After a read, puts back what the API's answer must not change. */
    const tf_value *(*after_read)(tf_arena *arena, const tf_value *prior, const tf_value *state);
    /* Says what a change means for the API. It runs at plan too, so it makes no request. */
    void (*shape_edit)(tf_arena *arena, spot_edit *edit);
    /* The last step before a write; `before` is null for a create. */
    bool (*before_write)(spot_op *op, spot_edit *edit);
    /* Adds what no row stands for to a new object. */
    const tf_value *(*complete_object)(tf_arena *arena, const tf_value *object);
    spot_refusal (*explain_refusal)(spot_op *op, const tf_value *written);
    /* wait_until_ready ends at `is_settled` or the timeout; `judge_wait` then has its say. */
    bool (*is_settled)(const tf_value *object);
    void (*judge_wait)(spot_op *op, const tf_value *object);
    /* Adds to what the data source read. */
    bool (*complete_source)(const tf_value **state, spot_op *op, const tf_value *object);
};

/* Schemas belong to the arena. */
tf_resource spot_resource_of(tf_arena *arena, const spot_kind *kind);
tf_source spot_data_source_of(tf_arena *arena, const spot_kind *kind);

/* The name that `config` gives under any of `keys`, which end at NULL; it may be unknown. Returns
 * NULL after reporting that there is none, or that they disagree. */
const tf_value *spot_lookup_key(tf_call *call, const tf_value *config, const char *const *keys);

/* Signs in and fetches the object that `id`, NAME or NAMESPACE/NAME, stands for. Returns NULL after
 * reporting why not; `if_missing`, unless NULL, is the advice for an object that is not there. */
const tf_value *spot_find_by_id(spot_op *op, const char *id, const char *if_missing);

/* Says whether the client is Pulumi's bridge, which needs plans of its own in one case. */
void spot_plan_for_pulumi(bool is_pulumi);

/* Validators for names. */
tf_validator spot_validate_label, spot_validate_name;

/* False for what is being deleted, and for a spot pool that an Autopilot pool owns. */
bool spot_is_adoptable(const tf_value *object);

#endif
