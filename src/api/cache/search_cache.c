#include "api/cache/search_cache.h"

#include "api/cache/entries.h"
#include "api/client_parts.h"

#define LONGEST_AGE (10 * TF_MINUTE)

typedef struct {
    spot_cache_entry entry;
    spot_result result;
    tf_millis began;
    long writes_before;
} whole_list;

static bool is_usable(const whole_list *list, const spot_api *api, spot_list_age age) {
    if (!list->entry.arena || tf_now() - list->began > LONGEST_AGE) return false;
    if (list->result.status != SPOT_OK) return api->is_advisory;
    return age == SPOT_ANY_RECENT || (api->client->settings.shares_reads &&
                                      list->writes_before == atomic_load(&api->client->writes));
}

spot_result spot_search(const spot_api *api, spot_collection collection, spot_list_age age,
                        spot_object_filter *filter, const void *context) {
    whole_list *list = spot_cache_entry_of(api->client, "search", collection.plural, sizeof *list);
    if (!spot_lock_by_deadline(&list->entry.lock, api)) return spot_lock_timed_out();
    if (!is_usable(list, api, age)) {
        spot_api fetcher = *api;
        fetcher.arena = spot_cache_entry_clear(&list->entry);
        list->began = tf_now();
        list->writes_before = atomic_load(&api->client->writes);
        list->result = spot_list(&fetcher, collection);
    }
    spot_result result = list->result;
    tf_builder found = {.arena = api->arena};
    for (size_t i = 0; result.status == SPOT_OK && i < result.body->count; i++)
        if (filter(result.body->items[i].value, context))
            tf_push(&found, result.body->items[i].value);
    result.body = tf_build(&found, TF_LIST);
    result = spot_result_copy(api->arena, result);
    spot_deadline_unlock(&list->entry.lock);
    return result;
}
