#pragma once

#include <openssl/x509.h>

/* The roots to verify servers with, found as Go finds them. The caller owns the store. */
X509_STORE *spot_load_trusted_roots(void);
/* The certificates that the store holds in memory. The caller frees the text. */
char *spot_roots_as_pem(size_t *length, X509_STORE *store);
