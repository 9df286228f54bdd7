#include "api/cache/fetch_cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "api/cache/deadline_lock.h"
#include "api/client_parts.h"
#include "tfplugin6/text.h"

typedef struct entry {
    struct entry *next;
    const char *topic, *key;
    spot_deadline_lock turn; /* Guards the rest, and is held through a fetch. */
    tf_arena *arena, *holds_result;
    bool answered;
    spot_result result;
} entry;

struct spot_fetch_cache {
    pthread_mutex_t lock;
    entry *first;
};

spot_fetch_cache *spot_fetch_cache_new(void) {
    spot_fetch_cache *fetch_cache = tf_must(calloc(1, sizeof *fetch_cache));
    pthread_mutex_init(&fetch_cache->lock, NULL);
    return fetch_cache;
}

void spot_fetch_cache_free(spot_fetch_cache *fetch_cache) {
    for (entry *each = fetch_cache->first, *next; each; each = next) {
        next = each->next;
        tf_arena_free(each->holds_result);
        tf_arena_free(each->arena);
    }
    free(fetch_cache);
}

static entry *entry_of(spot_fetch_cache *fetch_cache, const char *topic, const char *key) {
    pthread_mutex_lock(&fetch_cache->lock);
    entry *found = fetch_cache->first;
    while (found && !(tf_text_equal(found->topic, topic) && tf_text_equal(found->key, key)))
        found = found->next;
    if (!found) {
        tf_arena *arena = tf_arena_new();
        found = TF_NEW(arena, entry, 1);
        *found = (entry){.next = fetch_cache->first,
                         .topic = tf_copy_text(arena, topic),
                         .key = tf_copy_text(arena, key),
                         .arena = arena};
        spot_deadline_lock_init(&found->turn);
        fetch_cache->first = found;
    }
    pthread_mutex_unlock(&fetch_cache->lock);
    return found;
}

spot_result spot_fetch_once(const spot_api *api, const char *topic, const char *key,
                            spot_fetch *fetch, const void *context) {
    entry *kept = entry_of(api->client->fetch_cache, topic, key);
    if (!spot_lock_by_deadline(&kept->turn, api)) return spot_lock_timed_out();
    if (!kept->answered || (kept->result.status != SPOT_OK && !api->is_advisory)) {
        spot_api scratch = spot_scratch(api);
        spot_result fetched = fetch(&scratch, context);
        /* A wait may fail here again and again, so only the last failure's text is kept. */
        tf_arena_free(kept->holds_result);
        kept->holds_result = tf_arena_new();
        kept->result = spot_result_copy(kept->holds_result, fetched);
        kept->answered = true;
        tf_arena_free(scratch.arena);
    }
    spot_result result =
        kept->result.status == SPOT_OK ? kept->result : spot_result_copy(api->arena, kept->result);
    spot_deadline_unlock(&kept->turn);
    return result;
}
