#include "api/cluster/cluster_access.h"

#include <string.h>

#include "api/auth/organizations.h"
#include "api/cache/fetch_cache.h"
#include "api/client.h"
#include "api/http/retry.h"
#include "api/kube/objects.h"
#include "api/kube/request.h"
#include "api/yaml_text.h"
#include "tfplugin6/text.h"

/* The body is the first cluster of the kubeconfig that Spot generates. */
static spot_result ask_for_cluster(const spot_api *api, const spot_request *request) {
    spot_result result = spot_send_once(api, request);
    if (result.status != SPOT_OK) return result;
    const char *text = tf_text(tf_dig(result.body, "data.kubeconfig")), *problem = "is missing";
    const tf_value *file = text ? spot_yaml_parse(&problem, api->arena, text, strlen(text)) : NULL;
    const tf_value *clusters = file ? tf_get(file, "clusters") : &tf_null;
    if (clusters->count) return spot_success(tf_get(clusters->items[0].value, "cluster"));
    return spot_failure(api->arena, SPOT_TRANSIENT, "the generated kubeconfig %s",
                        file ? "has no cluster" : problem);
}

typedef struct {
    const spot_cluster_access *access;
    const tf_value *organization;
} generation;

/* The POST is the documented route. Some of Spot's own clients use the GET. */
static spot_result attempt_generate(const spot_api *api, void *context) {
    const generation *work = context;
    const spot_cluster_access *access = work->access;
    tf_arena *arena = api->arena;
    spot_request request = {
        .method = "POST",
        .path = SPOT_AUTH_API "/generate-kubeconfig",
        .body = TF_MAP_OF(arena, {"organization_name", tf_get(work->organization, "name")},
                          {"cloudspace_name", tf_string(arena, access->cluster)},
                          {"refresh_token", tf_string(arena, access->session.refresh_token)})};
    spot_result posted = ask_for_cluster(api, &request);
    if (posted.status == SPOT_OK || posted.status == SPOT_CANCELLED) return posted;

    request =
        (spot_request){.method = "GET",
                       .path = tf_format(arena, SPOT_AUTH_API "/cloudspaces/%s/generate-kubeconfig",
                                         access->cluster)};
    spot_result got = ask_for_cluster(api, &request);
    bool lacks_route = posted.code == 404 || posted.code == 405;
    return got.status == SPOT_OK || lacks_route ? got : posted;
}

/* Only a generated kubeconfig carries the CA. A failure is an error, never a reason to go without
 * verification: a 404 may come from any gateway on the way. */
static spot_result generate_cluster(const spot_api *api, const void *context) {
    return spot_retry(api, attempt_generate, (void *)context);
}

static const tf_value *exec_of(tf_arena *arena, const char *command, const char *const *arguments) {
    tf_builder list = {.arena = arena};
    for (; *arguments; arguments++) tf_push(&list, tf_string(arena, *arguments));
    return TF_MAP_OF(arena,
                     {"apiVersion", tf_string(arena, "client.authentication.k8s.io/v1beta1")},
                     {"command", tf_string(arena, command)}, {"args", tf_build(&list, TF_LIST)});
}

static const tf_value *oidc_exec(const spot_api *api, const spot_claims *claims) {
    tf_arena *arena = api->arena;
    const spot_settings *settings = spot_client_settings(api->client);
    const char *arguments[] = {
        "oidc-login",
        "get-token",
        tf_format(arena, "--oidc-issuer-url=%s",
                  claims->issuer ? claims->issuer : settings->auth_url),
        tf_format(arena, "--oidc-client-id=%s", settings->client_id),
        "--oidc-extra-scope=openid",
        "--oidc-extra-scope=profile",
        "--oidc-extra-scope=email",
        tf_format(arena, "--oidc-auth-request-extra-params=organization=%s",
                  claims->organization_id),
        tf_format(arena, "--token-cache-dir=~/.kube/cache/oidc-login/%s", claims->organization_id),
        NULL};
    return exec_of(arena, "kubectl", arguments);
}

static bool read_ca(const char **pem, tf_arena *arena, const tf_value *cluster) {
    const tf_value *encoded = tf_get(cluster, "certificate-authority-data");
    size_t length;
    *pem = NULL;
    if (tf_is_empty(encoded)) return true;
    if (tf_text(encoded)) *pem = tf_base64_decode(&length, arena, encoded->text);
    return *pem && strstr(*pem, "-----BEGIN CERTIFICATE-----") && tf_utf8_is_valid(*pem, length);
}

spot_result spot_find_cluster_access(spot_cluster_access *access, const spot_api *api,
                                     const tf_value *cloudspace) {
    tf_arena *arena = api->arena;
    *access = (spot_cluster_access){.cluster = spot_name_of(cloudspace)};
    spot_result result = spot_sign_in(&access->session, api);
    if (result.status == SPOT_OK) result = spot_find_organization(api);
    if (result.status != SPOT_OK) return result;
    const tf_value *organization = result.body;
    const char *uid = spot_uid_of(cloudspace);
    result = spot_fetch_once(api, "cluster", uid ? uid : access->cluster, generate_cluster,
                             &(generation){access, organization});
    if (result.status != SPOT_OK) return result;
    if (!read_ca(&access->ca_pem, arena, result.body))
        return spot_failure(arena, SPOT_FAILED, "the generated kubeconfig's CA is not PEM");

    const char *endpoint = spot_endpoint_of(cloudspace);
    const char *shown_as = tf_text(tf_get(organization, "display_name"));
    if (tf_text_is_empty(shown_as)) shown_as = tf_text(tf_get(organization, "name"));
    access->host = tf_text_starts_with(endpoint, "https://")
                       ? endpoint
                       : tf_format(arena, "https://%s/", endpoint);
    access->token_context = tf_format(arena, "%s-%s", shown_as, access->cluster);
    access->oidc_context = tf_format(arena, "%s-oidc", access->token_context);
    access->oidc_exec = oidc_exec(api, &access->session.claims);
    return result;
}

static const tf_value *token_user(const spot_api *api, const spot_cluster_access *access,
                                  const char *command) {
    tf_arena *arena = api->arena;
    if (!command) return TF_MAP_OF(arena, {"token", tf_string(arena, access->session.id_token)});
    const spot_settings *settings = spot_client_settings(api->client);
    const char *arguments[] = {
        "kubectl-token", tf_format(arena, "--auth-url=%s", settings->auth_url),
        tf_format(arena, "--client-id=%s", settings->client_id),
        tf_format(arena, "--namespace=%s", access->session.claims.namespace), NULL};
    return TF_MAP_OF(arena, {"exec", exec_of(arena, command, arguments)});
}

static const tf_value *named(tf_arena *arena, const char *name, const char *key,
                             const tf_value *value) {
    return TF_MAP_OF(arena, {"name", tf_string(arena, name)}, {key, value});
}

static const tf_value *context_of(tf_arena *arena, const char *name, const char *cluster,
                                  const char *user) {
    return named(
        arena, name, "context",
        TF_MAP_OF(arena, {"cluster", tf_string(arena, cluster)},
                  {"namespace", tf_string(arena, "default")}, {"user", tf_string(arena, user)}));
}

const char *spot_kubeconfig_text(const spot_api *api, const spot_cluster_access *access,
                                 const char *token_command) {
    tf_arena *arena = api->arena;
    const char *ca = access->ca_pem;
    const tf_value *cluster =
        TF_MAP_OF(arena, {"server", tf_string(arena, access->host)},
                  {ca ? "certificate-authority-data" : "insecure-skip-tls-verify",
                   ca ? tf_string(arena, tf_base64_encode(arena, ca, strlen(ca))) : &tf_true});
    tf_builder clusters = {.arena = arena}, users = {.arena = arena}, contexts = {.arena = arena};
    tf_push(&clusters, named(arena, access->cluster, "cluster", cluster));
    tf_push(&users, named(arena, SPOT_TOKEN_USER, "user", token_user(api, access, token_command)));
    tf_push(&users,
            named(arena, SPOT_OIDC_USER, "user", TF_MAP_OF(arena, {"exec", access->oidc_exec})));
    tf_push(&contexts, context_of(arena, access->token_context, access->cluster, SPOT_TOKEN_USER));
    tf_push(&contexts, context_of(arena, access->oidc_context, access->cluster, SPOT_OIDC_USER));
    return spot_yaml_print(
        arena,
        TF_MAP_OF(arena, {"apiVersion", tf_string(arena, "v1")},
                  {"kind", tf_string(arena, "Config")}, {"clusters", tf_build(&clusters, TF_LIST)},
                  {"users", tf_build(&users, TF_LIST)}, {"contexts", tf_build(&contexts, TF_LIST)},
                  {"current-context", tf_string(arena, access->token_context)}));
}
