#include "api/settings.h"

#include <stdlib.h>

#include "api/auth/credentials.h"
#include "api/http/url.h"
#include "tfplugin6/text.h"

typedef struct {
    const char **value;
    const char *name, *variables[2], *fallback;
} setting;

/* Returns the name under which the value was given. */
static const char *fill(tf_arena *arena, const setting *wanted) {
    const char *source = wanted->name;
    const char *value = tf_text_trim(arena, *wanted->value ? *wanted->value : "");
    for (size_t i = 0; i < TF_COUNT(wanted->variables) && wanted->variables[i] && !*value; i++) {
        source = wanted->variables[i];
        const char *given = getenv(source);
        value = tf_text_trim(arena, given ? given : "");
    }
    *wanted->value = *value ? value : wanted->fallback;
    return source;
}

bool spot_settings_complete(spot_settings *settings, spot_settings_problem *problem,
                            tf_arena *arena) {
    const setting urls[] = {
        {&settings->api_url,
         "api_url",
         {"NGPC_APISERVER", "SPOT_BASE_URL"},
         "https://spot.rackspace.com"},
        {&settings->auth_url, "auth_url", {"SPOT_AUTH_URL"}, "https://login.spot.rackspace.com"},
        {&settings->prices_url,
         "prices_url",
         {"SPOT_PRICES_URL"},
         "https://ngpc-prod-public-data.s3.us-east-2.amazonaws.com"},
    };
    for (size_t i = 0; i < TF_COUNT(urls); i++) {
        const char *source = fill(arena, &urls[i]), *phrase;
        *urls[i].value = spot_base_url(&phrase, arena, *urls[i].value);
        if (*urls[i].value) continue;
        *problem =
            (spot_settings_problem){urls[i].name, tf_format(arena, "%s %s.", source, phrase)};
        return false;
    }
    fill(arena, &(setting){&settings->client_id,
                           "client_id",
                           {"RXTSPOT_CLIENT_ID"},
                           "mwG3lUMV8KyeMqHe4fJ5Bb3nM1vBvRNa"});
    settings->shares_reads = !tf_text_equal(getenv("SPOT_SHARED_READS"), "off");

    spot_credential credential = spot_find_credential(arena, settings->token);
    settings->token = credential.token;
    settings->token_source = credential.source;
    *problem = (spot_settings_problem){"token", credential.problem};
    return credential.token;
}
