#include "api/cache/list_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/cache/deadline_lock.h"
#include "api/client_parts.h"
#include "tfplugin6/json.h"
#include "tfplugin6/log.h"

/* This many readers GET by name before a list is tried. Another page is fetched only when there are
 * more readers than pages, so a small configuration never lists all of a large organisation. */
enum { SINGLE_READS = 3 };
#define LONGEST_LIST_AGE (10 * TF_MINUTE)

/* Objects are kept as JSON text, a tenth of the size of their trees. */
typedef struct {
    spot_deadline_lock turn; /* Held through a fetch, so that others wait for its result. */
    tf_arena *arena;
    tf_builder pages; /* Each maps names to text. */
    spot_page page;
    tf_millis began; /* 0 before the first fetch. */
} snapshot;

typedef struct list_cache {
    struct list_cache *next;
    const char *plural;
    atomic_long readers, waiters, page_count;
    snapshot for_reads, for_polls;
} list_cache;

struct spot_list_caches {
    pthread_mutex_t lock;
    list_cache *first;
};

spot_list_caches *spot_list_caches_new(void) {
    spot_list_caches *list_caches = tf_must(calloc(1, sizeof *list_caches));
    pthread_mutex_init(&list_caches->lock, NULL);
    return list_caches;
}

void spot_list_caches_free(spot_list_caches *list_caches) {
    for (list_cache *each = list_caches->first, *next; each; each = next) {
        next = each->next;
        tf_arena_free(each->for_reads.arena);
        tf_arena_free(each->for_polls.arena);
        free(each);
    }
    free(list_caches);
}

/* A client has one organisation, so the plural alone identifies a collection. */
static list_cache *cache_of(spot_client *client, spot_collection collection) {
    spot_list_caches *list_caches = client->list_caches;
    pthread_mutex_lock(&list_caches->lock);
    list_cache *found = list_caches->first;
    while (found && strcmp(found->plural, collection.plural) != 0) found = found->next;
    if (!found) {
        found = tf_must(calloc(1, sizeof *found));
        found->next = list_caches->first;
        found->plural = collection.plural;
        spot_deadline_lock_init(&found->for_reads.turn);
        spot_deadline_lock_init(&found->for_polls.turn);
        list_caches->first = found;
    }
    pthread_mutex_unlock(&list_caches->lock);
    return found;
}

/* A failure ends the snapshot where it is: readers then ask by name, with their own retries. */
static void fetch_page(snapshot *kept, const spot_api *api, spot_collection collection) {
    spot_api scratch = spot_scratch(api);
    scratch.retry_until = tf_now() + 5 * TF_SECOND;
    spot_result result = spot_list_page(&kept->page, &scratch, collection);
    kept->page.next = result.status == SPOT_OK ? tf_copy_text(kept->arena, kept->page.next) : NULL;
    if (result.status != SPOT_OK) tf_log(TF_LOG_INFO, "no shared list: %s", result.message);

    tf_builder texts = {.arena = kept->arena};
    for (size_t i = 0; result.status == SPOT_OK && i < result.body->count; i++) {
        const tf_value *object = result.body->items[i].value;
        tf_put(&texts, tf_copy_text(kept->arena, spot_name_of(object)),
               tf_string(kept->arena, tf_json_print(scratch.arena, object)));
    }
    const tf_value *page = tf_build(&texts, TF_MAP);
    tf_push(&kept->pages, page ? page : &tf_empty_map);
    tf_arena_free(scratch.arena);
}

static void restart_snapshot(snapshot *kept, const spot_api *api, spot_collection collection) {
    tf_arena_free(kept->arena);
    kept->arena = tf_arena_new();
    kept->pages = (tf_builder){.arena = kept->arena};
    kept->page = (spot_page){0};
    kept->began = tf_now();
    fetch_page(kept, api, collection);
}

static long page_count_of(const snapshot *kept) {
    int64_t left = kept->page.remaining > 0 ? (kept->page.remaining - 1) / SPOT_PAGE_SIZE + 1 : 1;
    return (long)kept->pages.count + (kept->page.next ? (long)left : 0);
}

static const tf_value *text_in(const snapshot *kept, const char *name) {
    for (size_t i = 0; i < kept->pages.count; i++) {
        const tf_value *text = tf_get(kept->pages.items[i].value, name);
        if (tf_text(text)) return text;
    }
    return NULL;
}

typedef struct {
    list_cache *cache;
    snapshot *kept;
    const atomic_long *demand;
    tf_millis since;
} sharing;

static spot_result get_from_snapshot(sharing share, const spot_api *api, spot_collection collection,
                                     const char *name) {
    snapshot *kept = share.kept;
    if (!spot_lock_by_deadline(&kept->turn, api)) return spot_lock_timed_out();
    if (!kept->began || kept->began < share.since) restart_snapshot(kept, api, collection);
    const tf_value *text = text_in(kept, name);
    while (!text && kept->page.next &&
           atomic_load(share.demand) >= SINGLE_READS + page_count_of(kept)) {
        fetch_page(kept, api, collection);
        text = text_in(kept, name);
    }
    atomic_store(&share.cache->page_count, page_count_of(kept));
    if (text) text = tf_clone(api->arena, text);
    spot_deadline_unlock(&kept->turn);

    const char *problem;
    const tf_value *object =
        text ? tf_json_parse(&problem, api->arena, text->text, text->length) : NULL;
    return object ? spot_success(object) : spot_get(api, collection, name);
}

spot_result spot_get_shared(const spot_api *api, spot_collection collection, const char *name) {
    spot_client *client = api->client;
    list_cache *cache = cache_of(client, collection);
    if (!name || !client->settings.shares_reads || atomic_load(&client->writes) ||
        atomic_fetch_add(&cache->readers, 1) < SINGLE_READS)
        return spot_get(api, collection, name);
    sharing share = {cache, &cache->for_reads, &cache->readers, tf_now() - LONGEST_LIST_AGE};
    return get_from_snapshot(share, api, collection, name);
}

spot_result spot_poll(const spot_api *api, spot_collection collection, const char *name,
                      tf_millis since) {
    list_cache *cache = cache_of(api->client, collection);
    long waiters = atomic_load(&cache->waiters);
    if (!name || !api->client->settings.shares_reads || waiters <= SINGLE_READS ||
        waiters < SINGLE_READS + atomic_load(&cache->page_count))
        return spot_get(api, collection, name);
    return get_from_snapshot((sharing){cache, &cache->for_polls, &cache->waiters, since}, api,
                             collection, name);
}

void spot_count_waiters(spot_client *client, spot_collection collection, int change) {
    atomic_fetch_add(&cache_of(client, collection)->waiters, change);
}
