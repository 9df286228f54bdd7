/* Answers that are fetched at most once a process. The client owns what these return. */
#ifndef SPOT_API_MEMO_H
#define SPOT_API_MEMO_H

#include "result.h"

typedef spot_result spot_fetch(const spot_api *api, const void *context);

/* One thread fetches while the others wait. A failure is remembered only for callers in a hurry,
 * those that set `retry_until`, so that a plan's advisory checks pay for an outage once. */
spot_result spot_memo(const spot_api *api, const char *topic, const char *key, spot_fetch *fetch,
                      const void *context);

/* Supplies the answer, which is copied, in place of any fetch. */
void spot_memo_set(spot_client *client, const char *topic, const char *key, const tf_value *answer);

#endif
