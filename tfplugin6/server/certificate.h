#ifndef TFPLUGIN6_SERVER_CERTIFICATE_H
#define TFPLUGIN6_SERVER_CERTIFICATE_H

#include <stdbool.h>

#include "tfplugin6/arena.h"

typedef struct {
    const char *key_pem, *certificate_pem;
    const char *handshake_text; /* The DER, in base64 with no padding. */
} tf_certificate;

/* A fresh self-signed certificate for localhost. The arena owns its text. */
bool tf_certificate_make(tf_certificate *made, tf_arena *arena);

#endif
