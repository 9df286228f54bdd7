/* Answers that are fetched at most once a process. The client owns what these return. */
#pragma once

#include "api/result.h"

typedef spot_result spot_fetch(const spot_api *api, const void *context);

/* One thread fetches while the others wait. A cached failure is returned only to advisory callers,
 * so that a plan's optional checks wait for an outage only once. */
spot_result spot_fetch_once(const spot_api *api, const char *topic, const char *key,
                            spot_fetch *fetch, const void *context);
