/* Schemas. The library borrows them for the life of the process. */
#ifndef TFPLUGIN6_SCHEMA_H
#define TFPLUGIN6_SCHEMA_H

#include "tfplugin6/call.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    TF_REQUIRED = 1 << 0,
    TF_OPTIONAL = 1 << 1,
    TF_COMPUTED = 1 << 2,
    TF_SENSITIVE = 1 << 3,
    TF_WRITE_ONLY = 1 << 4, /* For top-level attributes. */
    /* Plan modifiers, for a resource's attributes at any depth. */
    TF_REQUIRES_REPLACE = 1 << 5,
    TF_USE_STATE_FOR_UNKNOWN = 1 << 6,
    /* The default is for a new object; an existing one keeps its prior value. */
    TF_DEFAULT_ON_CREATE = 1 << 7,
};

/* Gets a value that is neither null nor unknown, though its items may be. */
typedef bool tf_validator(tf_call *call, const tf_path *path, const tf_value *value);

/* New members go last, so that positional initialisers keep their meaning. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
typedef struct tf_attribute {
    const char *name;
    tf_type type;
    /* A list, set or map holds primitives of type `element`, objects of `attributes`, or what
     * `item` describes. */
    tf_type element;
    const struct tf_attribute *attributes; /* Ends at a NULL name. */
    unsigned flags;
    const char *description; /* Markdown. It is required, and may be "". */
    tf_validator *validate;
    const char *const *one_of;     /* What a string or number may be. Ends at NULL. */
    const tf_value *default_value; /* The attribute must be optional and computed. */
    /* When true, the prior value is planned in place of the configured one. When true in both
     * orders, what a create, an update or a read gives also yields to the value that it was given.
     * Both are wholly known, and not null. */
    bool (*equivalent)(tf_call *call, const struct tf_attribute *attribute, const tf_value *prior,
                       const tf_value *configured);
    const void *data;
    const char *deprecated; /* If set, users who configure it get this as a warning. */

    /* For a collection of collections, or of items that have validators. It needs no name, flags or
     * description. An object in it is a plain value: users give every member. */
    const struct tf_attribute *item;

    /* For a number. Each bound is inclusive, and is decimal text such as "0.5", or NULL. */
    const char *at_least, *at_most;
    bool is_whole;
    /* A string's characters, or a collection's items. A `max_length` of 0 is no limit. */
    size_t min_length, max_length;
    /* TF_NAMES of other attributes of the same object. The first two count this one as well. */
    const char *const *exactly_one_of, *const *at_least_one_of, *const *conflicts_with;
} tf_attribute;

#define TF_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    int64_t version;
    const char *description;
    const tf_attribute *attributes; /* Ends at a NULL name. */
    const char *deprecated;         /* If set, users of the type get this as a warning. */
} tf_schema;

/* Reports an author's mistakes, such as a default on an attribute that is not computed. */
bool tf_schema_check(tf_call *call, const char *owner, const tf_attribute *attributes);

/* Ready-made validators. */
tf_validator tf_validate_duration;
tf_validator tf_validate_count; /* A whole number from 0 to 2^31 - 1. */
tf_validator tf_validate_not_empty;

#ifdef __cplusplus
}
#endif

#endif
