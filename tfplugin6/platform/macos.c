#include <limits.h>
#include <mach-o/dyld.h>
#include <openssl/x509.h>

#include "platform/common.h"
#include "tfplugin6/platform.h"

void tf_platform_init(void) {
    tf_note_load_address(_dyld_get_image_header(0));
    tf_posix_init();
}

char *tf_executable_path(tf_arena *arena) {
    char given[PATH_MAX], resolved[PATH_MAX];
    uint32_t size = sizeof given;
    bool found = _NSGetExecutablePath(given, &size) == 0 && realpath(given, resolved);
    return found ? tf_copy_text(arena, resolved) : NULL;
}

/* macOS ships its roots in this file too. What a user has added to the Keychain is not in it. */
void tf_load_system_roots(X509_STORE *store) { X509_STORE_load_file(store, "/etc/ssl/cert.pem"); }
