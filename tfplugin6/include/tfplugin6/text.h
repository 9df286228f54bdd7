/* Small text helpers. Results belong to the arena. */
#ifndef TFPLUGIN6_TEXT_H
#define TFPLUGIN6_TEXT_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both take NULL, which is empty and equals only NULL. */
bool tf_text_is_empty(const char *text);
bool tf_text_equal(const char *a, const char *b);

bool tf_text_starts_with(const char *text, const char *prefix);
char *tf_text_trim(tf_arena *arena, const char *text);

/* `list`, then ", " unless it is empty, then `item`. */
char *tf_text_list_add(tf_arena *arena, const char *list, const char *item);

bool tf_utf8_is_valid(const char *bytes, size_t length);

char *tf_base64_encode(tf_arena *arena, const void *bytes, size_t length);
/* Takes either alphabet, padded or not. NULL if `text` is not base64. */
char *tf_base64_decode(size_t *length, tf_arena *arena, const char *text);

/* From now on, `secret` is masked in every log line and diagnostic. It is copied. */
void tf_secret_add(const char *secret);
/* `text` with secrets masked, and with invalid UTF-8 and control characters replaced. */
char *tf_text_for_display(tf_arena *arena, const char *text);

#ifdef __cplusplus
}
#endif

#endif
