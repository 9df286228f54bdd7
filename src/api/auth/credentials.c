#include "api/auth/credentials.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/auth/claims.h"
#include "api/yaml_text.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/text.h"

enum { LARGEST_FILE = 64 << 10 };

static spot_credential unusable(tf_arena *arena, const char *source, const char *phrase) {
    return (spot_credential){.source = source,
                             .problem = tf_format(arena, "%s %s.", source, phrase)};
}

static char *without_wrapping(tf_arena *arena, const char *text) {
    if (tf_text_starts_with(text, "\xEF\xBB\xBF")) text += 3;
    char *token = tf_text_trim(arena, text);
    size_t length = strlen(token);
    if (length >= 2 && strchr("\"'", token[0]) && token[length - 1] == token[0])
        token = tf_text_trim(arena, tf_copy_bytes(arena, token + 1, length - 2));
    return strncasecmp(token, "Bearer ", 7) == 0 ? token + 7 : token;
}

static spot_credential from_text(tf_arena *arena, const char *source, const char *text) {
    char *token = without_wrapping(arena, text ? text : ""), *end = token;
    for (const char *at = token; *at; at++) {
        /* No token has white space, so any inside comes from a folded line. */
        if (strchr(" \t\r\n", *at)) continue;
        if (*at < '!' || *at > '~')
            return unusable(arena, source,
                            "holds a character that no token has, such as a curly quote or an "
                            "invisible space. Copy the token again");
        *end++ = *at;
    }
    *end = '\0';
    if (!*token) return (spot_credential){0};
    tf_secret_add(token);
    spot_claims claims;
    if (spot_read_claims(&claims, arena, token))
        return (spot_credential){
            .problem = tf_format(arena,
                                 "%s holds an ID or access token, which soon expires, in place of "
                                 "a refresh token. " SPOT_WHERE_TO_GET_A_TOKEN,
                                 source)};
    return (spot_credential){.token = token, .source = source};
}

spot_credential spot_credential_from_file(tf_arena *arena, const char *source, const char *bytes,
                                          size_t length) {
    /* spotctl's early builds wrote the last two. */
    static const char *const keys[] = {"refreshToken", "refresh_token", "token"};
    const char *problem;
    const tf_value *content = spot_yaml_parse(&problem, arena, bytes, length);
    if (!content) return unusable(arena, source, problem);
    for (size_t i = 0; i < TF_COUNT(keys) && content->type == TF_MAP; i++)
        if (!tf_is_empty(tf_get(content, keys[i]))) content = tf_get(content, keys[i]);
    if (tf_is_present(content) && !tf_text(content))
        return unusable(arena, source, "has no refreshToken");
    return from_text(arena, source, tf_text(content));
}

static spot_credential from_path(tf_arena *arena, const char *source, const char *path,
                                 bool may_be_missing) {
    char *bytes = tf_alloc(arena, LARGEST_FILE + 1, 1);
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(bytes, 1, LARGEST_FILE + 1, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file) (void)fclose(file);
    if (error == ENOENT && may_be_missing) return (spot_credential){0};
    if (error)
        return unusable(arena, source, tf_format(arena, "cannot be read: %s", strerror(error)));
    if (length > LARGEST_FILE) return unusable(arena, source, "is larger than the limit of 64 KiB");
    return spot_credential_from_file(arena, source, bytes, length);
}

static spot_credential from_variable(tf_arena *arena, const char *name) {
    const char *value = getenv(name);
    if (strcmp(name, "RXTSPOT_TOKEN_FILE") != 0) return from_text(arena, name, value);
    if (tf_text_is_empty(value)) return (spot_credential){0};
    /* The path is not shown: people put the token itself here by mistake. */
    return from_path(arena, "The file that RXTSPOT_TOKEN_FILE names", value, false);
}

spot_credential spot_find_credential(tf_arena *arena, const char *configured) {
    static const char *const variables[] = {"RXTSPOT_TOKEN", "RXTSPOT_TOKEN_FILE",
                                            "RACKSPACE_SPOT_TOKEN", "SPOT_REFRESH_TOKEN"};
    spot_credential found = from_text(arena, "The provider's token", configured);
    for (size_t i = 0; i < TF_COUNT(variables) && !found.token && !found.problem; i++)
        found = from_variable(arena, variables[i]);
    if (found.token || found.problem) return found;

    const char *home = tf_home_directory();
    if (!tf_text_is_empty(home))
        found = from_path(arena, "~/.spot_config", tf_format(arena, "%s/.spot_config", home), true);
    if (!found.token)
        found.problem = tf_format(
            arena,
            "No token was found. Set the provider's token, or one of RXTSPOT_TOKEN, "
            "RXTSPOT_TOKEN_FILE, RACKSPACE_SPOT_TOKEN and SPOT_REFRESH_TOKEN, or refreshToken in "
            "~/.spot_config. " SPOT_WHERE_TO_GET_A_TOKEN "%s%s",
            found.problem ? "\n\n" : "", found.problem ? found.problem : "");
    return found;
}
