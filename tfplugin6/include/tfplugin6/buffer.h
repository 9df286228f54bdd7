/* A growing byte string with a ceiling. It remembers overflow, so a run of appends needs one check.
 */
#ifndef TFPLUGIN6_BUFFER_H
#define TFPLUGIN6_BUFFER_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

/* Start from `{.limit = N}`. The holder owns `data` until tf_buffer_free or tf_buffer_finish. */
typedef struct {
    char *data;
    size_t length, capacity, limit;
    bool overflowed;
} tf_buffer;

bool tf_buffer_append(tf_buffer *buffer, const void *bytes, size_t length);
bool tf_buffer_add(tf_buffer *buffer, const char *text);
void tf_buffer_free(tf_buffer *buffer);

/* Moves the contents, NUL-terminated, to the arena and frees the buffer. */
char *tf_buffer_finish(tf_buffer *buffer, tf_arena *arena);

#endif
