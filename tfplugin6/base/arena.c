#include "tfplugin6/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/out_of_memory.h"
#include "base/sanitizer.h"

/* Under a sanitizer each allocation is its own block, so that overruns are seen. */
#if TF_SANITIZED
enum { BLOCK_SIZE = 0, ALIGNMENT = 1 };
#else
enum { BLOCK_SIZE = 16 * 1024, ALIGNMENT = alignof(max_align_t) };
#endif

typedef struct block {
    struct block *next;
    alignas(max_align_t) char bytes[];
} block;

struct tf_arena {
    block *blocks;
    char *free_at;
    size_t free_length;
};

void (*tf_before_out_of_memory_exit)(void);

void *tf_must(void *allocation) {
    if (!allocation) {
        if (tf_before_out_of_memory_exit) tf_before_out_of_memory_exit();
        (void)fputs("panic: out of memory\n", stderr);
        _Exit(2);
    }
    return allocation;
}

tf_arena *tf_arena_new(void) { return tf_must(calloc(1, sizeof(tf_arena))); }

void tf_arena_free(tf_arena *arena) {
    if (!arena) return;
    while (arena->blocks) {
        block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    free(arena);
}

void tf_arena_merge(tf_arena *arena, tf_arena *scratch) {
    block **end = &scratch->blocks;
    while (*end) end = &(*end)->next;
    *end = arena->blocks;
    arena->blocks = scratch->blocks;
    free(scratch);
}

static char *add_block(tf_arena *arena, size_t length) {
    block *added = tf_must(malloc(sizeof(block) + length));
    added->next = arena->blocks;
    arena->blocks = added;
    return added->bytes;
}

void *tf_alloc(tf_arena *arena, size_t count, size_t size) {
    size_t length;
    if (__builtin_mul_overflow(count, size, &length) || length > SIZE_MAX / 2) tf_must(NULL);
    length = length ? (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (length > BLOCK_SIZE / 4) return memset(add_block(arena, length), 0, length);
    if (length > arena->free_length) {
        arena->free_at = add_block(arena, BLOCK_SIZE);
        arena->free_length = BLOCK_SIZE;
    }
    char *bytes = arena->free_at;
    arena->free_at += length;
    arena->free_length -= length;
    return memset(bytes, 0, length);
}

char *tf_copy_bytes(tf_arena *arena, const void *bytes, size_t length) {
    char *copy = tf_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *tf_copy_text(tf_arena *arena, const char *text) {
    return text ? tf_copy_bytes(arena, text, strlen(text)) : NULL;
}

char *tf_vformat(tf_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t room = length < 0 ? 1 : (size_t)length + 1;
    char *text = tf_alloc(arena, room, 1);
    (void)vsnprintf(text, room, format, arguments);
    return text;
}

char *tf_format(tf_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = tf_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
