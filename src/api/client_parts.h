/* The inside of a client, for this layer alone. The client owns each part. */
#ifndef SPOT_API_CLIENT_PARTS_H
#define SPOT_API_CLIENT_PARTS_H

#include <stdatomic.h>

#include "api/client.h"

typedef struct spot_http spot_http;
typedef struct spot_whole_lists spot_whole_lists;
typedef struct spot_hosts spot_hosts;
typedef struct spot_last_history spot_last_history;
typedef struct spot_login spot_login;
typedef struct spot_list_caches spot_list_caches;
typedef struct spot_fetch_cache spot_fetch_cache;

struct spot_client {
    tf_arena *arena; /* Holds the text of the settings. */
    spot_settings settings;
    spot_http *http;
    spot_hosts *hosts;
    spot_last_history *last_history;
    spot_login *login;
    spot_list_caches *list_caches;
    spot_fetch_cache *fetch_cache;
    spot_whole_lists *whole_lists;
    atomic_long writes; /* Rises with each write to Spot. */
    atomic_bool refuses_preconditions;
};

spot_http *spot_http_new(void);
void spot_http_free(spot_http *http);
spot_whole_lists *spot_whole_lists_new(void);
void spot_whole_lists_free(spot_whole_lists *lists);
spot_hosts *spot_hosts_new(void);
void spot_hosts_free(spot_hosts *hosts);
spot_last_history *spot_last_history_new(void);
void spot_last_history_free(spot_last_history *history);
spot_login *spot_login_new(const spot_settings *settings);
void spot_login_free(spot_login *login);
spot_list_caches *spot_list_caches_new(void);
void spot_list_caches_free(spot_list_caches *list_caches);
spot_fetch_cache *spot_fetch_cache_new(void);
void spot_fetch_cache_free(spot_fetch_cache *fetch_cache);

#endif
