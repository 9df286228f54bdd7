#include "engine/run.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "tfplugin6/text.h"

enum { BUCKETS = 4096, MOST_WAITERS = 6, PAUSE_MILLIS = 20, LONGEST_WAIT_MILLIS = 5000 };

typedef struct note {
    struct note *next;
    const char *topic, *key;
    const tf_value *value;
} note;

struct spot_record {
    atomic_long notes_taken, waiters;
    atomic_bool is_planning;
    pthread_mutex_t lock; /* Guards the rest. */
    tf_arena *arena;
    note *buckets[BUCKETS];
};

spot_run *spot_run_new(spot_client *client, bool is_pulumi) {
    spot_run *run = tf_must(malloc(sizeof *run));
    *run = (spot_run){.client = client,
                      .is_pulumi = is_pulumi,
                      .record = tf_must(calloc(1, sizeof(spot_record)))};
    pthread_mutex_init(&run->record->lock, NULL);
    run->record->arena = tf_arena_new();
    return run;
}

void spot_run_free(spot_run *run) {
    if (run->client) spot_client_free(run->client);
    tf_arena_free(run->record->arena);
    free((char *)run->max_bid_price);
    free(run->record);
    free(run);
}

/* The link to the note, or the empty link at which it belongs. */
static note **find_note(spot_record *record, const char *topic, const char *key) {
    size_t hash = 0;
    for (const char *at = key; *at; at++) hash = (hash * 31 + (unsigned char)*at) % BUCKETS;
    note **link = &record->buckets[hash];
    while (*link && !(tf_text_equal((*link)->key, key) && tf_text_equal((*link)->topic, topic)))
        link = &(*link)->next;
    return link;
}

const tf_value *spot_run_note(spot_run *run, const char *topic, const char *key,
                              const tf_value *value) {
    if (!run || !key) return &tf_null;
    tf_arena *arena = run->record->arena;
    pthread_mutex_lock(&run->record->lock);
    note **link = find_note(run->record, topic, key);
    if (!*link) {
        *link = TF_NEW(arena, note, 1);
        **link = (note){.topic = tf_copy_text(arena, topic),
                        .key = tf_copy_text(arena, key),
                        .value = &tf_null};
    }
    const tf_value *before = (*link)->value;
    (*link)->value = tf_clone(arena, value);
    atomic_fetch_add(&run->record->notes_taken, 1);
    pthread_mutex_unlock(&run->record->lock);
    return before;
}

const tf_value *spot_run_recall(spot_run *run, const char *topic, const char *key) {
    if (!run || !key) return &tf_null;
    pthread_mutex_lock(&run->record->lock);
    const note *found = *find_note(run->record, topic, key);
    const tf_value *value = found ? found->value : &tf_null;
    pthread_mutex_unlock(&run->record->lock);
    return value;
}

const tf_value *spot_run_keys(spot_run *run, tf_arena *arena, const char *topic) {
    if (!run) return &tf_empty_list;
    tf_builder keys = {.arena = arena};
    pthread_mutex_lock(&run->record->lock);
    for (size_t i = 0; i < BUCKETS; i++)
        for (const note *each = run->record->buckets[i]; each; each = each->next)
            if (tf_text_equal(each->topic, topic)) tf_push(&keys, tf_string(arena, each->key));
    pthread_mutex_unlock(&run->record->lock);
    return tf_build(&keys, TF_LIST);
}

void spot_run_note_planning(spot_run *run) {
    if (run) atomic_store(&run->record->is_planning, true);
}

bool spot_run_is_planning(spot_run *run) { return run && atomic_load(&run->record->is_planning); }

spot_run_wait spot_run_await(spot_run *run, tf_millis quiet, bool (*is_known)(const void *context),
                             const void *context) {
    if (is_known(context)) return SPOT_KNOWN;
    if (!run) return SPOT_DID_NOT_WAIT;
    spot_record *record = run->record;
    spot_run_wait end =
        atomic_fetch_add(&record->waiters, 1) < MOST_WAITERS ? SPOT_NEVER_NOTED : SPOT_DID_NOT_WAIT;
    tf_millis idle = 0, waited = 0;
    while (end == SPOT_NEVER_NOTED && idle < quiet && waited < LONGEST_WAIT_MILLIS &&
           !tf_stopped()) {
        long before = atomic_load(&record->notes_taken);
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_MILLIS * 1000000L}, NULL);
        waited += PAUSE_MILLIS;
        idle = atomic_load(&record->notes_taken) == before ? idle + PAUSE_MILLIS : 0;
        if (is_known(context)) end = SPOT_KNOWN;
    }
    atomic_fetch_sub(&record->waiters, 1);
    return end;
}
