#include "api/cache/list_cache.h"

#include "api/cache/entries.h"
#include "api/client_parts.h"
#include "tfplugin6/json.h"
#include "tfplugin6/log.h"

/* This many readers GET by name before a list is tried. Another page is fetched only when there are
 * more readers than pages, so a small configuration never lists all of a large organisation. */
enum { SINGLE_READS = 3 };
#define LONGEST_LIST_AGE (10 * TF_MINUTE)

/* Objects are kept as JSON text, a tenth of the size of their trees. */
typedef struct {
    spot_cache_entry entry;
    tf_builder pages; /* Each maps names to text. */
    spot_page page;
    tf_millis began;
    atomic_long demand, page_count; /* The demand is the number of readers, or of waiters. */
} snapshot;

/* A client has one organisation, so the plural alone identifies a collection. */
static snapshot *snapshot_for(spot_client *client, const char *use, spot_collection collection) {
    return spot_cache_entry_of(client, use, collection.plural, sizeof(snapshot));
}

/* A failure ends the snapshot where it is: readers then ask by name, with their own retries. */
static void fetch_page(snapshot *kept, const spot_api *api, spot_collection collection) {
    spot_api scratch = spot_scratch(api);
    scratch.retry_until = tf_now() + 5 * TF_SECOND;
    spot_result result = spot_list_page(&kept->page, &scratch, collection);
    kept->page.next =
        result.status == SPOT_OK ? tf_copy_text(kept->entry.arena, kept->page.next) : NULL;
    if (result.status != SPOT_OK) tf_log(TF_LOG_INFO, "no shared list: %s", result.message);

    tf_builder texts = {.arena = kept->entry.arena};
    for (size_t i = 0; result.status == SPOT_OK && i < result.body->count; i++) {
        const tf_value *object = result.body->items[i].value;
        tf_put(&texts, tf_copy_text(kept->entry.arena, spot_name_of(object)),
               tf_string(kept->entry.arena, tf_json_print(scratch.arena, object)));
    }
    const tf_value *page = tf_build(&texts, TF_MAP);
    tf_push(&kept->pages, page ? page : &tf_empty_map);
    tf_arena_free(scratch.arena);
}

static void restart_snapshot(snapshot *kept, const spot_api *api, spot_collection collection) {
    kept->pages = (tf_builder){.arena = spot_cache_entry_clear(&kept->entry)};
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

static spot_result get_from_snapshot(snapshot *kept, tf_millis since, const spot_api *api,
                                     spot_collection collection, const char *name) {
    if (!spot_lock_by_deadline(&kept->entry.lock, api)) return spot_lock_timed_out();
    if (!kept->began || kept->began < since) restart_snapshot(kept, api, collection);
    const tf_value *text = text_in(kept, name);
    while (!text && kept->page.next &&
           atomic_load(&kept->demand) >= SINGLE_READS + page_count_of(kept)) {
        fetch_page(kept, api, collection);
        text = text_in(kept, name);
    }
    atomic_store(&kept->page_count, page_count_of(kept));
    if (text) text = tf_clone(api->arena, text);
    spot_deadline_unlock(&kept->entry.lock);

    const char *problem;
    const tf_value *object =
        text ? tf_json_parse(&problem, api->arena, text->text, text->length) : NULL;
    return object ? spot_success(object) : spot_get(api, collection, name);
}

spot_result spot_get_shared(const spot_api *api, spot_collection collection, const char *name) {
    spot_client *client = api->client;
    snapshot *kept = snapshot_for(client, "reads", collection);
    if (!name || !client->settings.shares_reads || atomic_load(&client->writes) ||
        atomic_fetch_add(&kept->demand, 1) < SINGLE_READS)
        return spot_get(api, collection, name);
    return get_from_snapshot(kept, tf_now() - LONGEST_LIST_AGE, api, collection, name);
}

spot_result spot_poll(const spot_api *api, spot_collection collection, const char *name,
                      tf_millis since) {
    snapshot *kept = snapshot_for(api->client, "polls", collection);
    long waiters = atomic_load(&kept->demand);
    if (!name || !api->client->settings.shares_reads || waiters <= SINGLE_READS ||
        waiters < SINGLE_READS + atomic_load(&kept->page_count))
        return spot_get(api, collection, name);
    return get_from_snapshot(kept, since, api, collection, name);
}

void spot_count_waiters(spot_client *client, spot_collection collection, int change) {
    atomic_fetch_add(&snapshot_for(client, "polls", collection)->demand, change);
}
