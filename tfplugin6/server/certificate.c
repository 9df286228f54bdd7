#include "server/certificate.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <string.h>

#include "tfplugin6/text.h"

static bool add_extension(X509 *certificate, int name, const char *value) {
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, NULL, name, value);
    bool added = extension && X509_add_ext(certificate, extension, -1);
    X509_EXTENSION_free(extension);
    return added;
}

static bool describe_and_sign(X509 *certificate, EVP_PKEY *key) {
    const long day = 24L * 60 * 60;
    X509_NAME *name = X509_get_subject_name(certificate);
    return X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
           X509_gmtime_adj(X509_getm_notBefore(certificate), -day) &&
           X509_gmtime_adj(X509_getm_notAfter(certificate), 365 * day) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"localhost",
                                      -1, -1, 0) &&
           X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key) &&
           add_extension(certificate, NID_subject_alt_name, "DNS:localhost") &&
           add_extension(certificate, NID_basic_constraints, "critical,CA:TRUE") &&
           X509_sign(certificate, key, EVP_sha256());
}

static char *take_contents(tf_arena *arena, BIO *memory, size_t *length) {
    char *bytes;
    *length = (size_t)BIO_get_mem_data(memory, &bytes);
    char *copy = tf_copy_bytes(arena, bytes, *length);
    (void)BIO_reset(memory);
    return copy;
}

static bool export(tf_certificate *made, tf_arena *arena, X509 *certificate, EVP_PKEY *key) {
    BIO *memory = tf_must(BIO_new(BIO_s_mem()));
    size_t length;
    bool written = PEM_write_bio_PrivateKey_traditional(memory, key, NULL, NULL, 0, NULL, NULL);
    made->key_pem = take_contents(arena, memory, &length);
    written = written && PEM_write_bio_X509(memory, certificate);
    made->certificate_pem = take_contents(arena, memory, &length);
    written = written && i2d_X509_bio(memory, certificate);
    const char *der = take_contents(arena, memory, &length);
    char *text = tf_base64_encode(arena, der, length);
    text[strcspn(text, "=")] = '\0';
    made->handshake_text = text;
    BIO_free(memory);
    return written;
}

bool tf_certificate_make(tf_certificate *made, tf_arena *arena) {
    /* An RSA key would cost 160 ms a launch. */
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = tf_must(X509_new());
    bool succeeded =
        key && describe_and_sign(certificate, key) && export(made, arena, certificate, key);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return succeeded;
}
