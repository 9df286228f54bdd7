#include "run.h"

#include <pthread.h>
#include <stdlib.h>

#include "tfplugin6/text.h"

enum { BUCKETS = 4096 };

typedef struct note {
    struct note *next;
    const char *topic, *key;
    const tf_value *value;
} note;

struct spot_record {
    pthread_mutex_t lock; /* Guards the rest. */
    tf_arena *arena;
    note *buckets[BUCKETS];
};

spot_run *spot_run_new(spot_client *client, bool is_pulumi) {
    spot_run *run = tf_must(malloc(sizeof *run));
    *run = (spot_run){client, is_pulumi, .record = tf_must(calloc(1, sizeof(spot_record)))};
    pthread_mutex_init(&run->record->lock, NULL);
    run->record->arena = tf_arena_new();
    return run;
}

void spot_run_free(spot_run *run) {
    if (run->client) spot_client_free(run->client);
    tf_arena_free(run->record->arena);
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

void spot_run_note(spot_run *run, const char *topic, const char *key, const tf_value *value) {
    if (!run || !key) return;
    tf_arena *arena = run->record->arena;
    pthread_mutex_lock(&run->record->lock);
    note **link = find_note(run->record, topic, key);
    if (!*link) {
        *link = TF_NEW(arena, note, 1);
        **link = (note){.topic = tf_copy_text(arena, topic), .key = tf_copy_text(arena, key)};
    }
    (*link)->value = tf_clone(arena, value);
    pthread_mutex_unlock(&run->record->lock);
}

const tf_value *spot_run_recall(spot_run *run, const char *topic, const char *key) {
    if (!run || !key) return &tf_null;
    pthread_mutex_lock(&run->record->lock);
    const note *found = *find_note(run->record, topic, key);
    const tf_value *value = found ? found->value : &tf_null;
    pthread_mutex_unlock(&run->record->lock);
    return value;
}
