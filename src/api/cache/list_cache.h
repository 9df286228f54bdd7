/* Serves many readers of one collection from one list. An object that the list lacks is always
 * asked for by name, so only its own NotFound can say that it is gone. */
#pragma once

#include "api/kube/objects.h"

/* For a refresh. The answer may be minutes old, but never from before a write by this process. */
spot_result spot_get_shared(const spot_api *api, spot_collection collection, const char *name);

/* For a wait. The answer comes from a request that began at or after `since`. */
spot_result spot_poll(const spot_api *api, spot_collection collection, const char *name,
                      tf_millis since);
/* Add 1 for the length of a wait, and then -1: enough waiters make a list worth its cost. */
void spot_count_waiters(spot_client *client, spot_collection collection, int change);
