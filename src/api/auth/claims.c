#include "api/auth/claims.h"

#include <stdlib.h>
#include <string.h>

#include "api/http/url.h"
#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

static int64_t seconds_of(const tf_value *claim) {
    const double year_10000 = 253402300800.0;
    double seconds = claim->type == TF_NUMBER ? strtod(claim->text, NULL) : 0;
    return seconds > 0 && seconds < year_10000 ? (int64_t)seconds : 0;
}

static const char *namespace_of(tf_arena *arena, const char *organization_id) {
    char *namespace = tf_copy_text(arena, organization_id);
    for (char *at = namespace; at && *at; at++) {
        if (*at == '_') *at = '-';
        if (*at >= 'A' && *at <= 'Z') *at = (char)(*at - 'A' + 'a');
    }
    return namespace;
}

bool spot_read_claims(spot_claims *claims, tf_arena *arena, const char *token) {
    /* The token goes into a header, so nothing else may be in it. */
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_=.";
    const char *first_dot = strchr(token, '.'), *last_dot = strrchr(token, '.');
    if (token[strspn(token, alphabet)] || first_dot == last_dot) return false;

    size_t length;
    const char *problem;
    const char *encoded = tf_copy_bytes(arena, first_dot + 1, (size_t)(last_dot - first_dot - 1));
    const char *json = tf_base64_decode(&length, arena, encoded);
    const tf_value *payload = json ? tf_json_parse(&problem, arena, json, length) : NULL;
    if (!payload) return false;
    const char *organization_id = tf_text(tf_get(payload, "org_id"));
    *claims = (spot_claims){.organization_id = organization_id,
                            .namespace = namespace_of(arena, organization_id),
                            .issuer = tf_text(tf_get(payload, "iss")),
                            .issued_at = seconds_of(tf_get(payload, "iat")),
                            .expires_at = seconds_of(tf_get(payload, "exp"))};
    return spot_is_label(claims->namespace);
}
