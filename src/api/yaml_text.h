/* YAML to and from values. Results belong to the arena. */
#pragma once

#include "tfplugin6/value.h"

/* The first document, in UTF-8 or UTF-16, with every scalar but null as a string. On failure
 * returns NULL and sets `problem` to a phrase that quotes none of the text. */
const tf_value *spot_yaml_parse(const char **problem, tf_arena *arena, const char *text,
                                size_t length);

/* NULL if a string is not valid UTF-8. */
const char *spot_yaml_print(tf_arena *arena, const tf_value *value);
