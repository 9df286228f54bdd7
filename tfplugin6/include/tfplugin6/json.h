/* JSON to and from values, with no schema: objects are maps, and numbers stay exact. */
#ifndef TFPLUGIN6_JSON_H
#define TFPLUGIN6_JSON_H

#include "tfplugin6/value.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TF_JSON_MAX_VALUES 2000000

/* On failure returns NULL and sets `problem` to a static phrase such as "is not valid JSON". */
const tf_value *tf_json_parse(const char **problem, tf_arena *arena, const char *text,
                              size_t length);

/* The same, and it tells text that is not JSON from JSON that is past a limit. */
typedef struct {
    enum { TF_JSON_OK, TF_JSON_MALFORMED, TF_JSON_UNSUPPORTED } code;
    const char *phrase;
} tf_json_error;
const tf_value *tf_json_read(tf_json_error *error, tf_arena *arena, const char *text,
                             size_t length);

/* Compact JSON, with unknowns as null. NULL if a string holds a NUL, which would cut it short. */
char *tf_json_print(tf_arena *arena, const tf_value *value);

#ifdef __cplusplus
}
#endif

#endif
