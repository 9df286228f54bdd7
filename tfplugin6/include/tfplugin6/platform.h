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

/* From HOME, or on Windows USERPROFILE. The environment owns it, and it may be NULL. */
const char *tf_home_directory(void);

/* From TMPDIR, or on Windows TEMP, or else the system's usual one. Nobody frees it. */
const char *tf_temporary_directory(void);

/* What separates the directories in a variable such as PATH. */
extern const char tf_path_list_separator[];

/* Sets a variable of the environment, or with NULL removes it. No other thread may be running. */
void tf_set_variable(const char *name, const char *value);

/* Adds the system's root certificates to an OpenSSL X509_STORE. */
struct x509_store_st;
void tf_load_system_roots(struct x509_store_st *store);

#ifdef __cplusplus
}
#endif

#endif
