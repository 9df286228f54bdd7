#pragma once

#include <stdbool.h>

#include "tfplugin6/arena.h"

typedef struct {
    const char *token, *api_url, *auth_url, *prices_url, *client_id;
    const char *token_source;
    bool shares_reads;
    bool trusts_cluster_without_ca;
} spot_settings;

typedef struct {
    const char *setting, *message;
} spot_settings_problem;

/* Fills what is NULL or empty from the environment and the defaults, and checks it all. The arena
 * owns the text. */
bool spot_settings_complete(spot_settings *settings, spot_settings_problem *problem,
                            tf_arena *arena);
