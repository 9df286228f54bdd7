#include "provider.h"

#include <string.h>

#include "engine/lifecycle.h"
#include "engine/money.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "kinds/kinds.h"
#include "nodegroup/schema.h"
#include "sources/sources.h"

// clang-format off
#define SETTING(attribute, extra_flags, text) \
    {.name = (attribute), .type = TF_STRING, .flags = TF_OPTIONAL | (extra_flags), \
     .description = (text)}

static const tf_attribute setting_attributes[] = {
    SETTING("token", TF_SENSITIVE,
            "A refresh token. Otherwise the first of `RXTSPOT_TOKEN`, `RXTSPOT_TOKEN_FILE`, "
            "`RACKSPACE_SPOT_TOKEN`, `SPOT_REFRESH_TOKEN` and `~/.spot_config` that has one."),
    SETTING("api_url", 0, "Spot's API. Otherwise `NGPC_APISERVER`, `SPOT_BASE_URL`, or Spot's own."),
    SETTING("auth_url", 0, "Spot's login host. Otherwise `SPOT_AUTH_URL`, or Spot's own."),
    SETTING("prices_url", 0, "Spot's price data. Otherwise `SPOT_PRICES_URL`, or Spot's own."),
    SETTING("client_id", 0, "OAuth client. Otherwise `RXTSPOT_CLIENT_ID`, or Spot's public one."),
    {.name = "max_bid_price", .type = TF_NUMBER, .flags = TF_OPTIONAL,
     .validate = spot_validate_positive,
     .description = "Makes a new or changed `bid_price` above this an error at plan."},
    {.name = "strict", .type = TF_BOOL, .flags = TF_OPTIONAL,
     .description = "Makes the warnings about a change's nodes or money errors, for pipelines "
                    "that approve automatically."},
    {.name = "skip_cluster_tls_verify", .type = TF_BOOL, .flags = TF_OPTIONAL,
     .description = "If Spot supplies no CA for a cloudspace, wait for its nodes and drain them "
                    "without verifying its certificate. Whoever can intercept that traffic gets "
                    "your Spot session. A CA that Spot does supply is always used. The default is "
                    "`false`."},
    {0},
};

static const spot_source *const sources[] = {
    &spot_kubeconfig_source,
    &spot_region_source,
    &spot_regions_source,
    &spot_serverclass_source,
    &spot_serverclasses_source,
    &spot_price_source,
    &spot_price_history_source,
    &spot_kubernetes_versions_source,
    &spot_cloudspaces_source,
    &spot_nodepools_source,
    &spot_nodes_source,
    &spot_organization_source,
};
// clang-format on

/* Returns NULL after reporting why the settings cannot be used. */
static spot_client *client_for(tf_call *call, const tf_value *config) {
    spot_settings settings = {
        .token = tf_text(tf_get(config, "token")),
        .api_url = tf_text(tf_get(config, "api_url")),
        .auth_url = tf_text(tf_get(config, "auth_url")),
        .prices_url = tf_text(tf_get(config, "prices_url")),
        .client_id = tf_text(tf_get(config, "client_id")),
        .trusts_cluster_without_ca = tf_get(config, "skip_cluster_tls_verify")->truth};
    spot_settings_problem problem;
    if (spot_settings_complete(&settings, &problem, call->arena)) return spot_client_new(&settings);
    tf_error(call, NULL,
             tf_format(call->arena, "The spot provider has no usable %s", problem.setting), "%s",
             problem.message);
    return NULL;
}

static bool configure(tf_call *call, const tf_value *config, const char *client_version) {
    /* An unknown setting never falls back to the environment: that could be another account. */
    spot_client *client = tf_is_wholly_known(config) ? client_for(call, config) : NULL;
    spot_run *run = spot_run_new(client, spot_is_pulumi_version(client_version));
    const char *most = tf_get(config, "max_bid_price")->text;
    run->max_bid_price =
        most ? tf_must(strdup(spot_without_noise(call->arena, most, SPOT_BID_STEP))) : NULL;
    run->is_strict = tf_get(config, "strict")->truth;
    call->provider_data = run;
    return !call->failed;
}

static void free_run(void *run) { spot_run_free(run); }

static tf_source source_of(tf_arena *arena, const spot_source *source) {
    const spot_field *fields = source->fields ? source->fields : source->build_fields(arena);
    return (tf_source){
        .name = source->name,
        .schema = {.description = source->doc, .attributes = spot_attributes_of(arena, fields)},
        .data = source->kind,
        .validate = source->validate,
        .read = source->read};
}

tf_provider spot_provider(tf_arena *arena) {
    size_t kind_count = 0;
    while (spot_kinds[kind_count]) kind_count++;
    tf_resource *resources = TF_NEW(arena, tf_resource, kind_count + 3);
    tf_source *data_sources = TF_NEW(arena, tf_source, kind_count + TF_COUNT(sources) + 1);
    for (size_t i = 0; i < kind_count; i++) {
        const spot_kind *kind = spot_kind_assemble(arena, spot_kinds[i]);
        resources[i] = spot_resource_of(arena, kind);
        data_sources[i] = spot_data_source_of(arena, kind);
    }
    resources[kind_count] = spot_kubeconfig_resource(arena);
    resources[kind_count + 1] = spot_nodegroup_resource(arena);
    for (size_t i = 0; i < TF_COUNT(sources); i++)
        data_sources[kind_count + i] = source_of(arena, sources[i]);
    tf_source *ephemeral_resources = TF_NEW(arena, tf_source, 2);
    ephemeral_resources[0] = source_of(arena, &spot_kubeconfig_source);

    return (tf_provider){
        .address = "terraform.local/local/spot",
        .version = SPOT_VERSION,
        .more_usage =
            "  check          test the provider's assumptions against your account, by reading\n"
            "  status         show how each cloudspace stands, and how far a rollout has got\n"
            "  kubectl-token  print a token for kubectl, as an exec credential\n",
        .successor_of = "rackerlabs/spot",
        .schema =
            {.description =
                 "Manages Rackspace Spot: Kubernetes clusters, node pools and virtual machines.",
             .attributes = setting_attributes},
        .configure = configure,
        .free_provider_data = free_run,
        .resources = resources,
        .data_sources = data_sources,
        .ephemeral_resources = ephemeral_resources,
        .functions = spot_functions,
    };
}
