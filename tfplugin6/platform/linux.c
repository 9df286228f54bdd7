#include "tfplugin6/platform.h"

#include <limits.h>
#include <malloc.h>
#include <nss.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

void tf_platform_init(void) {
#ifdef TF_STATIC
    /* Static glibc can abort when it loads the host's NSS modules. These two are built in. */
    __nss_configure_lookup("hosts", "files dns");
#endif
    /* glibc gives each busy thread a heap of its own, and each would keep its peak. */
    mallopt(M_ARENA_MAX, 2);
    /* A strict openssl.cnf on the host can forbid what the CLI's certificate needs. A clean-up at
     * exit would race with gRPC's threads, which may still be ending. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL);
    /* A core file would hold tokens. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

char *tf_executable_path(tf_arena *arena) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 ? tf_copy_bytes(arena, path, (size_t)length) : NULL;
}

bool tf_memory_is_available(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

void tf_random_bytes(void *bytes, size_t length) {
    const size_t most_per_call = 256;
    for (size_t at = 0; at < length; at += most_per_call) {
        size_t left = length - at;
        if (getentropy((char *)bytes + at, left < most_per_call ? left : most_per_call) == 0)
            continue;
        (void)fputs("panic: the system has no source of random numbers\n", stderr);
        _Exit(2);
    }
}
