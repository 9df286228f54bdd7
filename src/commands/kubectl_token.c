/* A kubectl exec credential plugin. It takes the refresh token from where the provider does, and
 * never from the command line. */
#include "commands/kubectl_token.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/auth/credentials.h"
#include "api/auth/session.h"
#include "api/client.h"
#include "tfplugin6/json.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/text.h"

static const char usage[] =
    "Usage: terraform-provider-spot kubectl-token [--auth-url=URL] [--client-id=ID] "
    "[--namespace=NAMESPACE]\n"
    "The refresh token comes from the environment or ~/.spot_config, as for the provider.\n";

static int fail(tf_arena *arena, const char *message) {
    (void)fprintf(stderr, "terraform-provider-spot kubectl-token: %s\n",
                  tf_text_for_display(arena, message));
    return 1;
}

static bool take_option(const char **value, const char *argument, const char *prefix) {
    if (!tf_text_starts_with(argument, prefix)) return false;
    *value = argument + strlen(prefix);
    return true;
}

/* kubectl wants back the version that it asks in. */
static const tf_value *api_version(tf_arena *arena) {
    const char *info = getenv("KUBERNETES_EXEC_INFO"), *problem;
    const tf_value *request = info ? tf_json_parse(&problem, arena, info, strlen(info)) : NULL;
    const char *asked = request ? tf_text(tf_get(request, "apiVersion")) : NULL;
    return tf_string(arena, asked ? asked : "client.authentication.k8s.io/v1beta1");
}

static int print_credential(const spot_api *api, const char *namespace) {
    tf_arena *arena = api->arena;
    spot_session session;
    spot_result result = spot_sign_in(&session, api);
    if (result.status != SPOT_OK)
        return fail(
            arena,
            tf_format(arena, "%s%s", result.message,
                      result.status == SPOT_SIGNED_OUT ? ". " SPOT_WHERE_TO_GET_A_TOKEN : ""));
    if (namespace && strcmp(namespace, session.claims.namespace) != 0)
        return fail(arena, tf_format(arena, "the cluster belongs to %s, but the token is for %s",
                                     namespace, session.claims.namespace));
    /* By our own clock, which is the one that kubectl compares it with. */
    const char *expiry = tf_timestamp(arena, time(NULL) + session.seconds_left);
    const tf_value *credential = TF_MAP_OF(
        arena, {"apiVersion", api_version(arena)}, {"kind", tf_string(arena, "ExecCredential")},
        {"status", TF_MAP_OF(arena, {"token", tf_string(arena, session.id_token)},
                             {"expirationTimestamp", tf_string(arena, expiry)})});
    return puts(tf_json_print(arena, credential)) < 0;
}

int spot_kubectl_token(char *const *arguments) {
    spot_settings settings = {0};
    const char *namespace = NULL;
    for (; *arguments; arguments++) {
        if (take_option(&settings.auth_url, *arguments, "--auth-url=") ||
            take_option(&settings.client_id, *arguments, "--client-id=") ||
            take_option(&namespace, *arguments, "--namespace="))
            continue;
        bool asked = strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-help") == 0;
        (void)fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    tf_platform_init();
    tf_arena *arena = tf_arena_new();
    spot_settings_problem problem;
    int status;
    if (spot_settings_complete(&settings, &problem, arena)) {
        /* Someone is waiting at a prompt. */
        spot_api api = {.client = spot_client_new(&settings),
                        .arena = arena,
                        .retry_until = tf_now() + 15 * TF_SECOND};
        status = print_credential(&api, namespace);
        spot_client_free(api.client);
    } else {
        status = fail(arena, problem.message);
    }
    tf_arena_free(arena);
    return status;
}
