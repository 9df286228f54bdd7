#include <stdlib.h>

#include "api/client_parts.h"

spot_client *spot_client_new(const spot_settings *settings) {
    spot_client *client = tf_must(calloc(1, sizeof *client));
    client->arena = tf_arena_new();
    client->settings = *settings;
    spot_settings *kept = &client->settings;
    const char **texts[] = {&kept->token,   &kept->token_source, &kept->client_id,
                            &kept->api_url, &kept->auth_url,     &kept->prices_url};
    for (size_t i = 0; i < TF_COUNT(texts); i++) *texts[i] = tf_copy_text(client->arena, *texts[i]);
    client->http = spot_http_new();
    client->hosts = spot_hosts_new();
    client->login = spot_login_new(kept);
    client->caches = spot_caches_new();
    return client;
}

void spot_client_free(spot_client *client) {
    spot_login_free(client->login);
    spot_caches_free(client->caches);
    spot_hosts_free(client->hosts);
    spot_http_free(client->http);
    tf_arena_free(client->arena);
    free(client);
}

void spot_client_forget(spot_client *client) {
    spot_caches_free(client->caches);
    spot_hosts_free(client->hosts);
    client->hosts = spot_hosts_new();
    client->caches = spot_caches_new();
}

const spot_settings *spot_client_settings(const spot_client *client) { return &client->settings; }

bool spot_client_has_written(spot_client *client) { return atomic_load(&client->writes); }
