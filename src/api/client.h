/* One account's settings, session and caches, shared by every thread. */
#pragma once

#include "api/result.h"
#include "api/settings.h"

/* The caller owns the client. `settings` is complete, and is copied. */
spot_client *spot_client_new(const spot_settings *settings);
void spot_client_free(spot_client *client);
/* Frees all that it has cached, but for its session. No other thread may be using it. */
void spot_client_forget(spot_client *client);
bool spot_client_has_written(spot_client *client);
const spot_settings *spot_client_settings(const spot_client *client);
