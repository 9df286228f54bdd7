#pragma once

#include "tfplugin6/value.h"

typedef struct {
    const char *organization_id, *namespace;
    const char *issuer;            /* May be NULL. */
    int64_t issued_at, expires_at; /* Unix seconds, or 0 if not stated. */
} spot_claims;

/* False unless `token` is a JWT that names an organisation. The arena owns the text. The signature
 * is not checked: the token comes straight from the login host, over verified TLS. */
bool spot_read_claims(spot_claims *claims, tf_arena *arena, const char *token);
