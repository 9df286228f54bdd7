/* One configured provider: its client, and a record of what it has planned so far. The library
 * passes it to each call as the provider data. Any thread may use it. */
#ifndef SPOT_ENGINE_RUN_H
#define SPOT_ENGINE_RUN_H

#include "api/client.h"

typedef struct spot_record spot_record;

typedef struct {
    spot_client *client; /* NULL while the provider's settings are unknown. */
    bool is_pulumi, is_strict;
    const char *max_bid_price; /* NULL for no limit. The run owns it. */
    spot_record *record;
} spot_run;

/* The caller owns the run, which owns `client`. */
spot_run *spot_run_new(spot_client *client, bool is_pulumi);
void spot_run_free(spot_run *run);

/* Notes a copy of `value` under a topic and a key, for the calls of other resources. Returns what
 * was noted there before, or null. With no run or no key, this does nothing. */
const tf_value *spot_run_note(spot_run *run, const char *topic, const char *key,
                              const tf_value *value);
/* A list, in the arena, of the keys that have a note under `topic`. */
const tf_value *spot_run_keys(spot_run *run, tf_arena *arena, const char *topic);
/* The last value noted, which the run owns, or else null. */
const tf_value *spot_run_recall(spot_run *run, const char *topic, const char *key);

/* Terraform plans each change again during the apply, in a new process, with the same calls. Only
 * a refresh shows that a process is not applying. */
void spot_run_note_planning(spot_run *run);
bool spot_run_is_planning(spot_run *run);

/* The CLI plans unrelated resources at the same time, in no order. This gives the other calls a
 * moment to note what `is_known` needs. It gives up when nothing new has been noted for `quiet`
 * on the wall clock, and at once if several calls are waiting, since each holds one of the CLI's
 * few workers. */
typedef enum { SPOT_KNOWN, SPOT_NEVER_NOTED, SPOT_DID_NOT_WAIT } spot_run_wait;
spot_run_wait spot_run_await(spot_run *run, tf_millis quiet, bool (*is_known)(const void *context),
                             const void *context);

#endif
