/* One configured provider: its client, and a record of what it has planned so far. The library
 * passes it to each call as the provider data. Any thread may use it. */
#ifndef SPOT_ENGINE_RUN_H
#define SPOT_ENGINE_RUN_H

#include "client.h"

typedef struct spot_record spot_record;

typedef struct {
    spot_client *client; /* NULL while the provider's settings are unknown. */
    bool is_pulumi;
    spot_record *record;
} spot_run;

/* The caller owns the run, which owns `client`. */
spot_run *spot_run_new(spot_client *client, bool is_pulumi);
void spot_run_free(spot_run *run);

/* Notes a copy of `value` under a topic and a key, for the calls of other resources. With no run or
 * no key, this does nothing. */
void spot_run_note(spot_run *run, const char *topic, const char *key, const tf_value *value);
/* The last value noted, which the run owns, or else null. */
const tf_value *spot_run_recall(spot_run *run, const char *topic, const char *key);

#endif
