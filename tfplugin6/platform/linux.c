#include <limits.h>
#include <malloc.h>
#include <nss.h>
#include <openssl/x509.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "platform/common.h"
#include "tfplugin6/platform.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern const char __ehdr_start[]; /* The linker defines it. */

void tf_platform_init(void) {
    /* Static glibc can abort when it loads the host's NSS modules. These two are built in. */
    bool is_static = !getauxval(AT_BASE);
    if (is_static) __nss_configure_lookup("hosts", "files dns");
    /* glibc gives each busy thread a heap of its own, and each would keep its peak. */
    mallopt(M_ARENA_MAX, 2);
    tf_note_load_address(__ehdr_start);
    tf_posix_init();
}

char *tf_executable_path(tf_arena *arena) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 ? tf_copy_bytes(arena, path, (size_t)length) : NULL;
}

void tf_load_system_roots(X509_STORE *store) {
    static const char *const bundles[] = {
        "/etc/ssl/certs/ca-certificates.crt", /* Debian */
        "/etc/pki/tls/certs/ca-bundle.crt",   /* Red Hat */
        "/etc/ssl/ca-bundle.pem",             /* SUSE */
        "/etc/ssl/cert.pem",                  /* Alpine */
    };
    for (size_t i = 0; i < TF_COUNT(bundles); i++)
        if (X509_STORE_load_file(store, bundles[i])) return;
}
