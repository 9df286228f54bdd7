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
    TF_WRITE_ONLY = 1 << 4,
    /* Plan modifiers, for top-level attributes. */
    TF_REQUIRES_REPLACE = 1 << 5,
    TF_USE_STATE_FOR_UNKNOWN = 1 << 6,
    /* The default is for a new object; an existing one keeps its prior value. */
    TF_DEFAULT_ON_CREATE = 1 << 7,
};

/* Gets a value that is neither null nor unknown, though its items may be. */
typedef bool tf_validator(tf_call *call, const tf_path *path, const tf_value *value);

typedef struct tf_attribute {
    const char *name;
    tf_type type;
    /* A list, set or map holds primitives of type `element`, or objects of `attributes`. */
    tf_type element;
    const struct tf_attribute *attributes; /* Ends at a NULL name. */
    unsigned flags;
    const char *description; /* Markdown. */
    tf_validator *validate;
    const char *const *one_of; /* What a string or number may be. Ends at NULL. */
    const tf_value *default_value;
    /* When true, the prior value is planned in place of the configured one. Both are known. */
    bool (*equivalent)(tf_call *call, const struct tf_attribute *attribute, const tf_value *prior,
                       const tf_value *configured);
    const void *data;
    const char *deprecated; /* If set, users who configure it get this as a warning. */
} tf_attribute;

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
