#include "tfplugin6/buffer.h"

#include <stdlib.h>
#include <string.h>

bool tf_buffer_append(tf_buffer *buffer, const void *bytes, size_t length) {
    if (length > buffer->limit - buffer->length) buffer->overflowed = true;
    if (buffer->overflowed) return false;
    size_t needed = buffer->length + length + 1;
    if (needed > buffer->capacity) {
        buffer->capacity = needed + needed / 2 + 256;
        buffer->data = tf_must(realloc(buffer->data, buffer->capacity));
    }
    if (length) memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
    return true;
}

bool tf_buffer_add(tf_buffer *buffer, const char *text) {
    return tf_buffer_append(buffer, text, strlen(text));
}

void tf_buffer_free(tf_buffer *buffer) {
    free(buffer->data);
    *buffer = (tf_buffer){.limit = buffer->limit};
}

char *tf_buffer_finish(tf_buffer *buffer, tf_arena *arena) {
    char *text = tf_copy_bytes(arena, buffer->data, buffer->length);
    tf_buffer_free(buffer);
    return text;
}
