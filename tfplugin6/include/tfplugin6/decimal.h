/* Exact decimals, held as canonical text: no exponent, no "+", no needless zero. */
#ifndef TFPLUGIN6_DECIMAL_H
#define TFPLUGIN6_DECIMAL_H

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TF_DECIMAL_MAX_LENGTH 1024

/* Canonical text, or NULL for what is not a finite number or is longer than the limit. */
const char *tf_decimal_parse(tf_arena *arena, const char *text, size_t length);
/* The fewest digits that read back as the same double; NULL for infinity and NaN. */
const char *tf_decimal_from_double(tf_arena *arena, double number);

/* These take canonical text. */
int tf_decimal_compare(const char *a, const char *b);
size_t tf_decimal_places(const char *number);
const char *tf_decimal_add(tf_arena *arena, const char *a, const char *b);
const char *tf_decimal_subtract(tf_arena *arena, const char *a, const char *b);
const char *tf_decimal_multiply(tf_arena *arena, const char *a, const char *b);
/* The multiple of `step`, which is positive, at or below (at or above) `number`. */
const char *tf_decimal_floor(tf_arena *arena, const char *number, const char *step);
const char *tf_decimal_ceiling(tf_arena *arena, const char *number, const char *step);

#ifdef __cplusplus
}
#endif

#endif
