#include "sources/kubeconfig.h"

#include "api/cluster/cluster_access.h"
#include "engine/find.h"
#include "engine/wait.h"
#include "features/cloudspace/await_access.h"
#include "sources/lookup.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/text.h"

// clang-format off
#define RESULT_FIELD(attribute, value_type, extra_flags, text) \
    {.name = (attribute), .type = (value_type), .flags = COMPUTED | (extra_flags), .doc = (text)}

static const spot_field exec_fields[] = {
    RESULT_FIELD("api_version", TF_STRING, 0, "Version of the exec credential API."),
    RESULT_FIELD("command", TF_STRING, 0, "The program to run."),
    {.name = "args", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED,
     .doc = "Its arguments."},
    {.name = "env", .type = TF_MAP, .element = TF_STRING, .flags = COMPUTED,
     .doc = "Its environment."},
    {0},
};

static const spot_field context_fields[] = {
    RESULT_FIELD("name", TF_STRING, 0, "The context's name."),
    RESULT_FIELD("cluster", TF_STRING, 0, "The cluster's name."),
    RESULT_FIELD("username", TF_STRING, 0, "The user's name."),
    RESULT_FIELD("host", TF_STRING, 0, "URL of the Kubernetes API."),
    RESULT_FIELD("insecure", TF_BOOL, 0,
               "Always `true`, since configurations pass it on without a CA."),
    RESULT_FIELD("token", TF_STRING, SENSITIVE, "The token, in the first context."),
    {.name = "exec", .type = TF_OBJECT, .fields = exec_fields, .flags = COMPUTED,
     .doc = "The browser login, in the second context."},
    {0},
};

static const spot_field timeout_fields[] = {
    {.name = "read", .type = TF_STRING, .flags = OPTIONAL, .validate = tf_validate_duration,
     .doc = "How long to wait for the control plane. The default is `90m`."},
    {0},
};

static const spot_field fields[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = OPTIONAL | COMPUTED,
     .doc = "The cloudspace. Pass `spot_cloudspace.NAME.id`, so that it is made first."},
    {.name = "id", .type = TF_STRING, .flags = OPTIONAL | COMPUTED,
     .doc = "Another way to give `cloudspace_name`."},
    {.name = "exec_credential", .type = TF_BOOL, .flags = OPTIONAL,
     .doc = "Make `raw` run `terraform-provider-spot kubectl-token` for its token, so that it "
            "holds no secret and does not expire."},
    {.name = "exec_command", .type = TF_STRING, .flags = OPTIONAL,
     .validate = tf_validate_not_empty,
     .doc = "The program that `exec_credential` runs. The default is this provider's own path."},
    {.name = "timeouts", .type = TF_OBJECT, .fields = timeout_fields, .flags = OPTIONAL,
     .doc = "Limits on waits."},
    RESULT_FIELD("raw", TF_STRING, SENSITIVE,
               "The kubeconfig, as YAML. It verifies TLS whenever Spot supplies a CA."),
    RESULT_FIELD("host", TF_STRING, 0, "URL of the Kubernetes API."),
    RESULT_FIELD("token", TF_STRING, SENSITIVE, "Bearer token for it."),
    RESULT_FIELD("cluster_ca_certificate", TF_STRING, 0, "Its CA, as PEM; null if Spot gives none."),
    RESULT_FIELD("cluster_name", TF_STRING, 0, "The cluster's name in `raw`."),
    RESULT_FIELD("expires_at", TF_STRING, 0, "When `token` expires, in RFC 3339."),
    {.name = "kubeconfigs", .type = TF_LIST, .fields = context_fields, .flags = COMPUTED,
     .doc = "The token context, then the OIDC one, as `rackerlabs/spot` gives them. For verified "
            "TLS, use `host`, `token` and `cluster_ca_certificate`."},
    {0},
};
// clang-format on

static const tf_value *key_of(tf_call *call, const tf_value *config) {
    return spot_lookup_key(call, config, (const char *[]){"cloudspace_name", "id", NULL});
}

bool spot_validate_exec(tf_call *call, const tf_value *config) {
    const tf_value *wanted = tf_get(config, "exec_credential");
    if (tf_is_present(tf_get(config, "exec_command")) && tf_is_null(wanted))
        tf_error(call, TF_AT("exec_command"), "exec_command has no effect",
                 "It is used only with exec_credential = true.");
    return !call->failed;
}

static bool validate(tf_call *call, const tf_value *config) {
    return key_of(call, config) && spot_validate_exec(call, config);
}

static const char *endpoint_progress(spot_op *op, const tf_value *object, const void *unused) {
    (void)op, (void)unused;
    return spot_endpoint_of(object) ? NULL : "had no endpoint";
}

const tf_value *spot_await_control_plane(spot_cluster_access *access, spot_op *op, const char *id) {
    const tf_value *object = spot_find_cloudspace(op, id);
    if (!object) return NULL;
    spot_wait wait = spot_wait_until(op, object, op->deadline, endpoint_progress, NULL);
    if (wait.end == SPOT_WAIT_DONE)
        return spot_await_access(access, op, wait.object) ? wait.object : NULL;
    const char *phase = tf_text(tf_dig(wait.object, "status.phase"));
    if (wait.end == SPOT_WAIT_INTERRUPTED) wait.last_poll = spot_interrupted();
    if (wait.end != SPOT_WAIT_TIMED_OUT || wait.lost_sight)
        spot_fail_to(op, "wait for", wait.last_poll, NULL);
    else
        tf_error(op->call, NULL, "The cloudspace has no endpoint yet",
                 "The %s is in phase \"%s\", and timeouts.read ran out. Allow more time, and check "
                 "that it has a node pool whose bid wins.",
                 spot_subject(op), phase ? phase : "");
    return NULL;
}

static const tf_value *contexts_of(tf_arena *arena, const spot_cluster_access *access) {
    const tf_value *shared =
        TF_MAP_OF(arena, {"cluster", tf_string(arena, access->cluster)},
                  {"host", tf_string(arena, access->host)}, {"insecure", &tf_true});
    const tf_value *by_token =
        tf_with(arena, shared, "name", tf_string(arena, access->token_context));
    by_token = tf_with(arena, by_token, "username", tf_string(arena, SPOT_TOKEN_USER));
    by_token = tf_with(arena, by_token, "token", tf_string(arena, access->session.id_token));

    const tf_value *exec =
        TF_MAP_OF(arena, {"api_version", tf_get(access->oidc_exec, "apiVersion")},
                  {"command", tf_get(access->oidc_exec, "command")},
                  {"args", tf_get(access->oidc_exec, "args")}, {"env", &tf_empty_map});
    const tf_value *by_oidc =
        tf_with(arena, shared, "name", tf_string(arena, access->oidc_context));
    by_oidc = tf_with(arena, by_oidc, "username", tf_string(arena, SPOT_OIDC_USER));
    by_oidc = tf_with(arena, by_oidc, "exec", exec);

    tf_builder contexts = {.arena = arena};
    tf_push(&contexts, by_token);
    tf_push(&contexts, by_oidc);
    return tf_build(&contexts, TF_LIST);
}

const char *spot_token_command(tf_arena *arena, const tf_value *config) {
    if (!tf_get(config, "exec_credential")->truth) return NULL;
    const char *command = tf_text(tf_get(config, "exec_command"));
    if (!command) command = tf_executable_path(arena);
    return command ? command : "terraform-provider-spot";
}

const tf_value *spot_with_kubeconfig(spot_op *op, const tf_value *state,
                                     const spot_cluster_access *access) {
    tf_arena *arena = op->arena;
    if (!access->ca_pem)
        tf_warning(op->call, NULL, "The kubeconfig does not verify TLS",
                   "Spot supplied no CA for the %s, so raw skips verification, and "
                   "cluster_ca_certificate is null.",
                   spot_subject(op));
    int64_t expiry = access->session.claims.expires_at;
    const tf_item results[] = {
        {"id", tf_string(arena, op->name)},
        {"cloudspace_name", tf_string(arena, op->name)},
        {"raw", tf_string(arena, spot_kubeconfig_text(&op->api, access,
                                                      spot_token_command(arena, state)))},
        {"host", tf_string(arena, access->host)},
        {"token", tf_string(arena, access->session.id_token)},
        {"cluster_ca_certificate", tf_string(arena, access->ca_pem)},
        {"cluster_name", tf_string(arena, access->cluster)},
        {"expires_at", tf_string(arena, expiry ? tf_timestamp(arena, expiry) : NULL)},
        {"kubeconfigs", contexts_of(arena, access)},
    };
    for (size_t i = 0; i < TF_COUNT(results); i++)
        if (!tf_is_present(tf_get(state, results[i].key)))
            state = tf_with(arena, state, results[i].key, results[i].value);
    return state;
}

static bool read_kubeconfig(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    spot_set_deadline(&op, spot_deadline(*state, "read", SPOT_CONTROL_PLANE_TIMEOUT));
    spot_cluster_access access;
    if (!spot_await_control_plane(&access, &op, tf_text(key_of(call, *state)))) return false;
    *state = spot_with_kubeconfig(&op, *state, &access);
    return true;
}

const spot_source spot_kubeconfig_source = {
    .name = "spot_kubeconfig",
    .doc =
        "Credentials for a cloudspace, with a new token in each run. It waits until the control "
        "plane is up. The data source stores its token in state; the ephemeral resource does not.",
    .fields = fields,
    .kind = &spot_cloudspace_lookup,
    .validate = validate,
    .read = read_kubeconfig};
