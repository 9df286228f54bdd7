#include "shared_reads.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "client_parts.h"
#include "tfplugin6/json.h"
#include "tfplugin6/log.h"

/* This many readers ask by name before a list is tried. Each further page must be paid for by one
 * more reader, so a small configuration never walks a large organisation. */
enum { SINGLE_READS = 3 };
#define LONGEST_SHELF_LIFE (10 * TF_MINUTE)

/* Objects are kept as JSON text, a tenth of the size of their trees. */
typedef struct {
    pthread_mutex_t lock; /* Held through a fetch, so that others wait for its result. */
    tf_arena *arena;
    tf_builder pages; /* Each maps names to text. */
    spot_page page;
    tf_millis began; /* 0 before the first fetch. */
} snapshot;

typedef struct shelf {
    struct shelf *next;
    const char *plural;
    atomic_long readers, waiters, page_count;
    snapshot for_reads, for_polls;
} shelf;

struct spot_shelves {
    pthread_mutex_t lock;
    shelf *first;
};

spot_shelves *spot_shelves_new(void) {
    spot_shelves *shelves = tf_must(calloc(1, sizeof *shelves));
    pthread_mutex_init(&shelves->lock, NULL);
    return shelves;
}

void spot_shelves_free(spot_shelves *shelves) {
    for (shelf *each = shelves->first, *next; each; each = next) {
        next = each->next;
        tf_arena_free(each->for_reads.arena);
        tf_arena_free(each->for_polls.arena);
        free(each);
    }
    free(shelves);
}

/* A client has one organisation, so the plural, a constant, is key enough. */
static shelf *shelf_of(spot_client *client, spot_collection collection) {
    spot_shelves *shelves = client->shelves;
    pthread_mutex_lock(&shelves->lock);
    shelf *found = shelves->first;
    while (found && strcmp(found->plural, collection.plural) != 0) found = found->next;
    if (!found) {
        found = tf_must(calloc(1, sizeof *found));
        found->next = shelves->first;
        found->plural = collection.plural;
        pthread_mutex_init(&found->for_reads.lock, NULL);
        pthread_mutex_init(&found->for_polls.lock, NULL);
        shelves->first = found;
    }
    pthread_mutex_unlock(&shelves->lock);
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

static void start_over(snapshot *kept, const spot_api *api, spot_collection collection) {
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
    shelf *place;
    snapshot *kept;
    const atomic_long *demand;
    tf_millis since;
} sharing;

static spot_result get_through(sharing share, const spot_api *api, spot_collection collection,
                               const char *name) {
    snapshot *kept = share.kept;
    pthread_mutex_lock(&kept->lock);
    if (!kept->began || kept->began < share.since) start_over(kept, api, collection);
    const tf_value *text;
    while (!(text = text_in(kept, name)) && kept->page.next &&
           atomic_load(share.demand) >= SINGLE_READS + page_count_of(kept))
        fetch_page(kept, api, collection);
    atomic_store(&share.place->page_count, page_count_of(kept));
    if (text) text = tf_clone(api->arena, text);
    pthread_mutex_unlock(&kept->lock);

    const char *problem;
    const tf_value *object =
        text ? tf_json_parse(&problem, api->arena, text->text, text->length) : NULL;
    return object ? spot_success(object) : spot_get(api, collection, name);
}

spot_result spot_get_shared(const spot_api *api, spot_collection collection, const char *name) {
    spot_client *client = api->client;
    shelf *place = shelf_of(client, collection);
    if (!name || !client->settings.shares_reads || atomic_load(&client->has_written) ||
        atomic_fetch_add(&place->readers, 1) < SINGLE_READS)
        return spot_get(api, collection, name);
    sharing share = {place, &place->for_reads, &place->readers, tf_now() - LONGEST_SHELF_LIFE};
    return get_through(share, api, collection, name);
}

spot_result spot_poll(const spot_api *api, spot_collection collection, const char *name,
                      tf_millis since) {
    shelf *place = shelf_of(api->client, collection);
    long waiters = atomic_load(&place->waiters);
    if (!name || !api->client->settings.shares_reads || waiters <= SINGLE_READS ||
        waiters < SINGLE_READS + atomic_load(&place->page_count))
        return spot_get(api, collection, name);
    return get_through((sharing){place, &place->for_polls, &place->waiters, since}, api, collection,
                       name);
}

void spot_count_waiters(spot_client *client, spot_collection collection, int change) {
    atomic_fetch_add(&shelf_of(client, collection)->waiters, change);
}
