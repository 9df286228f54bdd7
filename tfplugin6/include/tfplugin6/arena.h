/* Region allocation. Whatever takes an arena returns memory that the arena owns. */
#ifndef TFPLUGIN6_ARENA_H
#define TFPLUGIN6_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TF_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define TF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* One thread at a time may use an arena. Running out of memory ends the process, once the
 * other calls have had time to stop and return their state. */
typedef struct tf_arena tf_arena;

/* The caller owns the arena. Freeing NULL does nothing. */
tf_arena *tf_arena_new(void);
void tf_arena_free(tf_arena *arena);
/* Ends `scratch`, and hands its memory to `arena`. */
void tf_arena_merge(tf_arena *arena, tf_arena *scratch);

/* Zeroed room for `count` items. */
void *tf_alloc(tf_arena *arena, size_t count, size_t size);
#define TF_NEW(arena, type, count) ((type *)tf_alloc((arena), (count), sizeof(type)))

/* Copies end with a NUL. */
char *tf_copy_bytes(tf_arena *arena, const void *bytes, size_t length);
char *tf_copy_text(tf_arena *arena, const char *text);
char *tf_format(tf_arena *arena, const char *format, ...) TF_PRINTF(2, 3);
char *tf_vformat(tf_arena *arena, const char *format, va_list arguments) TF_PRINTF(2, 0);

/* Returns `allocation`, or ends the process if it is NULL. */
void *tf_must(void *allocation) __attribute__((returns_nonnull));

#ifdef __cplusplus
}
#endif

#endif
