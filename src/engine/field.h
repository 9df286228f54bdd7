/* A field describes one attribute, and where and how the API holds it.
 * Tables end at a NULL name. Results belong to the arena. */
#pragma once

#include "tfplugin6/schema.h"

enum {
    REQUIRED = TF_REQUIRED,
    OPTIONAL = TF_OPTIONAL,
    COMPUTED = TF_COMPUTED,
    SENSITIVE = TF_SENSITIVE,
    REPLACE = TF_REQUIRES_REPLACE,
    /* Computed, and no update changes it once it has a value. A refresh may. */
    STABLE = TF_COMPUTED | TF_USE_STATE_FOR_UNKNOWN,
    /* Any default is for a new object; afterwards, unset keeps the live value. */
    DEFAULTED = TF_OPTIONAL | TF_COMPUTED | TF_DEFAULT_ON_CREATE,
    /* A setting of the provider's own, which returns to its default when unset. */
    PROVIDER_ONLY = TF_OPTIONAL | TF_COMPUTED,

    /* By default, a field that has an API path is in the resource and in its data source, and any
     * other is in the resource alone. */
    DATA_SOURCE_ONLY = 1 << 16,
    ALSO_IN_DATA_SOURCE = 1 << 17,
    /* The data source can find its object by this, in place of the name. */
    LOOKUP_ARGUMENT = 1 << 18,
    /* While it is true in state, the object cannot be deleted. */
    PROTECTS = 1 << 19,
};

/* Converts between a field's plain JSON and the API's form. Both halves also get null. */
typedef struct {
    const tf_value *(*encode)(tf_arena *arena, const tf_value *value);
    /* NULL if `raw` is malformed. `object` is the whole API object, or null. */
    const tf_value *(*decode)(tf_arena *arena, const tf_value *raw, const tf_value *object);
} spot_codec;

struct spot_op;

typedef struct spot_field {
    const char *name;
    tf_type type, element;
    const struct spot_field *fields; /* Nested fields, whose paths are relative. */
    unsigned flags;
    const char *doc;
    const char *usage; /* What users who set it should know. Data sources leave it out. */
    tf_validator *validate;
    const char *const *one_of, *const *at_least_one_of, *const *conflicts_with;
    const char *at_least, *at_most;
    bool is_whole;
    const tf_value *default_value;

    const char *api; /* A dotted path, or NULL for what the API does not hold. */
    const spot_codec *codec;
    /* What an absent or empty value means. Otherwise null for an argument, and else the type's
     * zero. */
    const tf_value *absent;
    /* True if the prior value is to be planned in place of a different configured one. */
    bool (*keeps_prior)(const tf_value *prior, const tf_value *configured);
    /* `live` without what Spot adds or respells by itself, given the value that was written. */
    const tf_value *(*as_written)(tf_arena *arena, const tf_value *live, const tf_value *written);
    /* Its value, for one that follows from others. It is set in plans and in every new state. */
    const tf_value *(*derive)(const struct spot_op *op, const tf_value *state);
    const char *reference; /* A path that takes {name, namespace} of the object named here. */
    const char *inherit;   /* The path in the parent that supplies the default. */
} spot_field;

// clang-format off
#define STATUS_FIELD(attribute, value_type, path, text) \
    {.name = (attribute), .type = (value_type), .flags = COMPUTED, .api = (path), .doc = (text)}
/* The same, for a value that is null when Spot leaves it out. */
#define NULLABLE_FIELD(attribute, value_type, path, text) \
    {.name = (attribute), .type = (value_type), .flags = COMPUTED, .api = (path), \
     .absent = &tf_null, .doc = (text)}
// clang-format on

/* True if users set it and the API holds it. */
bool spot_is_argument(const spot_field *field);

/* The field of that name, or NULL. */
const spot_field *spot_find_field(const spot_field *fields, const char *name);
size_t spot_count_fields(const spot_field *fields);

tf_attribute spot_attribute_of(tf_arena *arena, const spot_field *field);
const tf_attribute *spot_attributes_of(tf_arena *arena, const spot_field *fields);
/* The same, read-only at every depth. */
tf_attribute spot_computed_attribute_of(tf_arena *arena, const spot_field *field);

/* Empty values become null, and an object lists every member, so that a patch can clear one. */
const tf_value *spot_encode(tf_arena *arena, const spot_field *field, const tf_value *value);

/* These return NULL, and set `problem` to a phrase, when the API's value has the wrong type. */
const tf_value *spot_decode(const char **problem, tf_arena *arena, const spot_field *field,
                            const tf_value *object);
/* The same, for comparing with `written`, which may be null. */
const tf_value *spot_decode_as_written(const char **problem, tf_arena *arena,
                                       const spot_field *field, const tf_value *object,
                                       const tf_value *written);
/* Every field that has a path, laid over `base`. */
const tf_value *spot_decode_all(const char **problem, tf_arena *arena, const spot_field *fields,
                                const tf_value *object, const tf_value *base);

/* True if the API would hold the same for both: null and {}, or 0.1 and 0.1000000000001. */
bool spot_equivalent(tf_arena *arena, const spot_field *field, const tf_value *a,
                     const tf_value *b);
