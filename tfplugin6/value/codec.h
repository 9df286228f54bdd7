/* Values on the wire. Results belong to the arena. */
#ifndef TFPLUGIN6_VALUE_CODEC_H
#define TFPLUGIN6_VALUE_CODEC_H

#include "tfplugin6/schema.h"

/* With no schema, as tf_json_parse: a decimal sent as text is still a string. */
const tf_value *tf_msgpack_parse(const char **problem, tf_arena *arena, const char *bytes,
                                 size_t length);
/* `value` has been through tf_conform. */
char *tf_msgpack_print(size_t *length, tf_arena *arena, const tf_value *value);

/* Gives a value the shape of `type`: missing attributes become null and extra ones are dropped.
 * On failure returns NULL and sets `problem` to a sentence that names the place. */
const tf_value *tf_conform(const char **problem, tf_arena *arena, const tf_attribute *type,
                           const tf_value *value);

/* The path of an attribute that `value` has and `type` lacks, or NULL if there is none. */
const char *tf_find_extra_attribute(tf_arena *arena, const tf_attribute *type, const tf_path *path,
                                    const tf_value *value);

/* NULL if there is none of that name. */
const tf_attribute *tf_find_attribute(const tf_attribute *attributes, const char *name);
/* The type of a collection's items. */
tf_attribute tf_element_type(const tf_attribute *collection);

#endif
