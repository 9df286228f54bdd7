/* Takes the input as a token, and as a token's payload. */
#include "api/auth/claims.h"
#include "fuzz/fuzz.h"
#include "tfplugin6/text.h"

static void check(tf_arena *arena, const char *token) {
    spot_claims claims;
    if (!spot_read_claims(&claims, arena, token)) return;
    REQUIRE(!strpbrk(token, " \r\n") && *claims.namespace && !strpbrk(claims.namespace, "/?#%."));
    REQUIRE(claims.issued_at >= 0 && claims.expires_at >= 0);
}

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    check(arena, input);
    char *payload = tf_base64_encode(arena, input, length);
    for (char *at = payload; (at = strpbrk(at, "+/"));) *at = *at == '+' ? '-' : '_';
    check(arena, tf_format(arena, "e30.%s.c2ln", payload));
}
