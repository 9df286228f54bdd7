#include "api/cache/entries.h"

#include <stdlib.h>

#include "api/client_parts.h"
#include "tfplugin6/text.h"

typedef struct slot {
    struct slot *next;
    const char *topic, *key;
    spot_cache_entry *entry;
} slot;

struct spot_caches {
    pthread_mutex_t lock; /* Guards the rest. */
    tf_arena *arena;
    slot *first;
};

spot_caches *spot_caches_new(void) {
    spot_caches *caches = tf_must(calloc(1, sizeof *caches));
    pthread_mutex_init(&caches->lock, NULL);
    caches->arena = tf_arena_new();
    return caches;
}

void spot_caches_free(spot_caches *caches) {
    for (slot *each = caches->first; each; each = each->next) tf_arena_free(each->entry->arena);
    tf_arena_free(caches->arena);
    free(caches);
}

void *spot_cache_entry_of(spot_client *client, const char *topic, const char *key, size_t size) {
    spot_caches *caches = client->caches;
    pthread_mutex_lock(&caches->lock);
    slot *found = caches->first;
    while (found && !(tf_text_equal(found->key, key) && tf_text_equal(found->topic, topic)))
        found = found->next;
    if (!found) {
        found = TF_NEW(caches->arena, slot, 1);
        *found = (slot){caches->first, tf_copy_text(caches->arena, topic),
                        tf_copy_text(caches->arena, key), tf_alloc(caches->arena, 1, size)};
        spot_deadline_lock_init(&found->entry->lock);
        caches->first = found;
    }
    pthread_mutex_unlock(&caches->lock);
    return found->entry;
}

tf_arena *spot_cache_entry_clear(spot_cache_entry *entry) {
    tf_arena_free(entry->arena);
    return entry->arena = tf_arena_new();
}
