/* What differs between operating systems. Each system has one file in platform/. */
#ifndef TFPLUGIN6_PLATFORM_H
#define TFPLUGIN6_PLATFORM_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Call before any thread, TLS or name lookup. tf_serve does; calling it twice is harmless. */
void tf_platform_init(void);

/* The running program's absolute path, or NULL. */
char *tf_executable_path(tf_arena *arena);

/* Whether the process's limits leave room for this much more. */
bool tf_memory_is_available(size_t bytes);

void tf_random_bytes(void *bytes, size_t length);

#ifdef __cplusplus
}
#endif

#endif
