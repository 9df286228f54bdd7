#include "api/http/trust.h"

#include <dirent.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <stdlib.h>
#include <string.h>

#include "tfplugin6/log.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/text.h"

/* Every file counts, as in Go; OpenSSL alone would want hashed names. */
static void load_directory(X509_STORE *store, tf_arena *arena, const char *path) {
    DIR *directory = opendir(path);
    if (!directory) return;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            X509_STORE_load_file(store, tf_format(arena, "%s/%s", path, entry->d_name));
    closedir(directory);
}

X509_STORE *spot_load_trusted_roots(void) {
    static const char system_directory[] = "/etc/ssl/certs";
    X509_STORE *store = tf_must(X509_STORE_new());
    X509_STORE_set_flags(store, X509_V_FLAG_TRUSTED_FIRST | X509_V_FLAG_PARTIAL_CHAIN);
    const char *file = getenv("SSL_CERT_FILE"), *directories = getenv("SSL_CERT_DIR");
    if (tf_text_is_empty(file))
        tf_load_system_roots(store);
    else if (!X509_STORE_load_file(store, file))
        tf_log(TF_LOG_WARN, "SSL_CERT_FILE, %s, has no readable certificate", file);

    tf_arena *arena = tf_arena_new();
    char *paths =
        tf_copy_text(arena, tf_text_is_empty(directories) ? system_directory : directories);
    for (char *rest, *path = strtok_r(paths, tf_path_list_separator, &rest); path;
         path = strtok_r(NULL, tf_path_list_separator, &rest)) {
        /* The system's is hashed, so it can be searched on demand. */
        if (strcmp(path, system_directory) == 0)
            X509_STORE_load_path(store, path);
        else
            load_directory(store, arena, path);
    }
    tf_arena_free(arena);
    ERR_clear_error();
    return store;
}

char *spot_roots_as_pem(size_t *length, X509_STORE *store) {
    BIO *text = tf_must(BIO_new(BIO_s_mem()));
    STACK_OF(X509) *roots = tf_must(X509_STORE_get1_all_certs(store));
    for (int i = 0; i < sk_X509_num(roots); i++) PEM_write_bio_X509(text, sk_X509_value(roots, i));
    sk_X509_pop_free(roots, X509_free);
    *length = BIO_ctrl_pending(text);
    char *pem = tf_must(calloc(1, *length + 1));
    BIO_read(text, pem, (int)*length);
    BIO_free(text);
    return pem;
}
