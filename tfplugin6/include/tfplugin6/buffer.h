/* A growing byte string with a size limit. Once an append would pass the limit, that append and
 * all later ones fail, so a run of them needs only one check of `overflowed`. */
#ifndef TFPLUGIN6_BUFFER_H
#define TFPLUGIN6_BUFFER_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
