/* The inside of a client, for this layer alone. The client owns each part. */
#pragma once

#include <stdatomic.h>

#include "api/result.h"
#include "api/settings.h"

typedef struct spot_http spot_http;
typedef struct spot_hosts spot_hosts;
typedef struct spot_login spot_login;
typedef struct spot_caches spot_caches;

struct spot_client {
    tf_arena *arena; /* Holds the text of the settings. */
    spot_settings settings;
    spot_http *http;
    spot_hosts *hosts;
    spot_login *login;
    spot_caches *caches;
    atomic_long writes; /* Rises with each write to Spot. */
    atomic_bool refuses_preconditions;
};

spot_http *spot_http_new(void);
void spot_http_free(spot_http *http);
spot_hosts *spot_hosts_new(void);
void spot_hosts_free(spot_hosts *hosts);
spot_login *spot_login_new(const spot_settings *settings);
void spot_login_free(spot_login *login);
spot_caches *spot_caches_new(void);
void spot_caches_free(spot_caches *caches);
