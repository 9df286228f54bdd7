#include "provider.h"

#include <pthread.h>
#include <string.h>

#include "http.h"
#include "kinds.h"
#include "sources.h"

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
};
// clang-format on

/* Under -debug there is one for each run, and an earlier run's calls may still be using theirs. */
typedef struct configuration {
    struct configuration *previous;
    tf_arena *arena;
    spot_client *client;
} configuration;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static configuration *latest;

static bool configure(tf_call *call, const tf_value *config, const char *client_version) {
    spot_plan_for_pulumi(strstr(client_version, "pulumi"));
    spot_use_client(NULL);
    /* An unknown setting never falls back to the environment: that could be another account. */
    if (!tf_is_wholly_known(config)) return true;

    tf_arena *arena = tf_arena_new();
    spot_settings settings = {.token = tf_text(tf_get(config, "token")),
                              .api_url = tf_text(tf_get(config, "api_url")),
                              .auth_url = tf_text(tf_get(config, "auth_url")),
                              .prices_url = tf_text(tf_get(config, "prices_url")),
                              .client_id = tf_text(tf_get(config, "client_id"))};
    spot_settings_problem problem;
    if (!spot_settings_complete(&settings, &problem, arena)) {
        tf_error(call, NULL,
                 tf_format(call->arena, "The spot provider has no usable %s", problem.setting),
                 "%s", problem.message);
        tf_arena_free(arena);
        return false;
    }
    configuration *added = TF_NEW(arena, configuration, 1);
    pthread_mutex_lock(&lock);
    *added = (configuration){latest, arena, spot_client_new(&settings)};
    latest = added;
    pthread_mutex_unlock(&lock);
    spot_use_client(added->client);
    return true;
}

static void shut_down(void) {
    spot_use_client(NULL);
    while (latest) {
        configuration done = *latest;
        spot_client_free(done.client);
        tf_arena_free(done.arena);
        latest = done.previous;
    }
    spot_http_shut_down();
}

static tf_source source_of(tf_arena *arena, const spot_source *source) {
    return (tf_source){.name = source->name,
                       .schema = {.description = source->doc,
                                  .attributes = spot_attributes_of(arena, source->fields)},
                       .data = source->kind,
                       .validate = source->validate,
                       .read = source->read};
}

tf_provider spot_provider(tf_arena *arena) {
    size_t kind_count = 0;
    while (spot_kinds[kind_count]) kind_count++;
    tf_resource *resources = TF_NEW(arena, tf_resource, kind_count + 1);
    tf_source *data_sources = TF_NEW(arena, tf_source, kind_count + TF_COUNT(sources) + 1);
    for (size_t i = 0; i < kind_count; i++) {
        resources[i] = spot_resource_of(arena, spot_kinds[i]);
        data_sources[i] = spot_data_source_of(arena, spot_kinds[i]);
    }
    for (size_t i = 0; i < TF_COUNT(sources); i++)
        data_sources[kind_count + i] = source_of(arena, sources[i]);
    tf_source *ephemeral_resources = TF_NEW(arena, tf_source, 2);
    ephemeral_resources[0] = source_of(arena, &spot_kubeconfig_source);

    return (tf_provider){
        .address = "terraform.local/local/spot",
        .version = SPOT_VERSION,
        .more_usage = "  kubectl-token  print a token for kubectl, as an exec credential\n",
        .successor_of = "rackerlabs/spot",
        .schema =
            {.description =
                 "Manages Rackspace Spot: Kubernetes clusters, node pools and virtual machines.",
             .attributes = setting_attributes},
        .configure = configure,
        .shut_down = shut_down,
        .resources = resources,
        .data_sources = data_sources,
        .ephemeral_resources = ephemeral_resources,
        .functions = spot_functions,
    };
}
