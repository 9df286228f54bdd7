/* Everything that is particular to Linux or glibc. A port replaces base/platform.c alone. */
#ifndef TFPLUGIN6_PLATFORM_H
#define TFPLUGIN6_PLATFORM_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

/* Call before any thread, TLS or name lookup. tf_serve does; calling it twice is harmless. */
void tf_platform_init(void);

/* The running program's absolute path, or NULL. */
char *tf_executable_path(tf_arena *arena);

void tf_random_bytes(void *bytes, size_t length);

#endif
