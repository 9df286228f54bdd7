/* One RPC in progress: its memory and its diagnostics. */
#ifndef TFPLUGIN6_CALL_H
#define TFPLUGIN6_CALL_H

#include "tfplugin6/value.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A place in a configuration, from its last step up. A step is a name, a key or else an index. */
typedef struct tf_path {
    const struct tf_path *parent;
    const char *name, *key;
    size_t index;
} tf_path;

/* It lasts to the end of its block, or in C++ of its statement. */
#ifdef __cplusplus
#define TF_AT(attribute_name) \
    (&static_cast<const tf_path &>(tf_path{nullptr, (attribute_name), nullptr, 0}))
#else
#define TF_AT(attribute_name) (&(tf_path){.name = (attribute_name)})
#endif

/* As users write it: taints[0].key, labels["a"]. */
const char *tf_path_text(tf_arena *arena, const tf_path *path);

typedef struct tf_diagnostic {
    struct tf_diagnostic *next;
    bool is_error;
    const char *summary, *detail;
    const tf_path *path; /* May be NULL. */
} tf_diagnostic;

typedef struct {
    tf_arena *arena;       /* Freed once the reply is sent. */
    const void *type_data; /* The `data` of the resource or source that is called. */
    tf_diagnostic *diagnostics;
    bool failed;
    /* What the provider's `configure` left here; the provider owns it. It is NULL in calls that
     * come before that, as validation does under Terraform. */
    void *provider_data;
    const tf_value *private_state; /* Use tf_private_get and tf_private_set. */
} tf_call;

/* Both copy their arguments. tf_error returns false, for `return tf_error(...)`. A warning is
 * logged too, since Pulumi's bridge before 3.123 drops it. */
bool tf_error(tf_call *call, const tf_path *path, const char *summary, const char *format, ...)
    TF_PRINTF(4, 5);
void tf_warning(tf_call *call, const tf_path *path, const char *summary, const char *format, ...)
    TF_PRINTF(4, 5);

/* Private state is stored with a resource, and hidden from configurations and plans. It passes from
 * import or read to plan, from plan to apply, and from there to the next read. A missing key is
 * null, and setting null removes one. Pulumi's bridge gives a destroy none. */
const tf_value *tf_private_get(const tf_call *call, const char *key);
void tf_private_set(tf_call *call, const char *key, const tf_value *value);

/* Adds a paragraph to the call's first error, the only one that Pulumi's bridge shows. */
void tf_add_to_error(tf_call *call, const char *paragraph);

#ifdef __cplusplus
}
#endif

#endif
