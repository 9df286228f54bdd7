/* A fuzz target defines `fuzz`. Its input is in the arena and ends with a NUL. */
#ifndef TFPLUGIN6_TESTS_FUZZ_FUZZ_H
#define TFPLUGIN6_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tfplugin6/arena.h"

#define REQUIRE(condition) \
    ((condition)           \
         ? (void)0         \
         : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

static void fuzz(tf_arena *arena, const char *input, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    tf_arena *arena = tf_arena_new();
    fuzz(arena, tf_copy_bytes(arena, bytes, length), length);
    tf_arena_free(arena);
    return 0;
}

#endif
