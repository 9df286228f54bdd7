#include "api/spot/auctions.h"

#include <stdlib.h>

#include "api/cache/entries.h"
#include "api/http/url.h"
#include "api/spot/catalogue.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

/* A history can have 100,000 auctions, so only one is in memory at a time. */
typedef struct {
    spot_cache_entry entry;
    const char *server_class; /* NULL if there is none. */
    tf_builder auctions;
} last_history;

/* One with no time comes last, so that no limit hides it from the check of types. */
static int oldest_first(const void *left, const void *right) {
    const tf_value *a = tf_get(((const tf_item *)left)->value, "run_at"),
                   *b = tf_get(((const tf_item *)right)->value, "run_at");
    if (a->type == TF_NUMBER && b->type == TF_NUMBER) return tf_decimal_compare(a->text, b->text);
    return (b->type == TF_NUMBER) - (a->type == TF_NUMBER);
}

static spot_result fetch_history(last_history *kept, const spot_api *api,
                                 const char *server_class) {
    spot_api fetcher = *api;
    fetcher.arena = spot_cache_entry_clear(&kept->entry);
    kept->server_class = NULL;
    spot_result result =
        spot_fetch_public(&fetcher, tf_format(fetcher.arena, "/history/%s", server_class));
    if (result.status != SPOT_OK) return spot_result_copy(api->arena, result);
    const tf_value *auctions = tf_get(result.body, "history");
    if (auctions->type != TF_LIST && !tf_is_null(auctions))
        return spot_failure(api->arena, SPOT_FAILED, "history is %s, not a list",
                            tf_type_name(auctions->type));
    kept->server_class = tf_copy_text(fetcher.arena, server_class);
    kept->auctions = (tf_builder){.arena = fetcher.arena};
    for (size_t i = 0; i < auctions->count; i++) tf_push(&kept->auctions, auctions->items[i].value);
    if (auctions->count)
        qsort(kept->auctions.items, auctions->count, sizeof(tf_item), oldest_first);
    return spot_success(&tf_null);
}

spot_result spot_price_history(const spot_api *api, const char *server_class, size_t limit) {
    if (!spot_is_name(server_class))
        return spot_failure(api->arena, SPOT_FAILED, "that is not the name of a server class");
    last_history *kept = spot_cache_entry_of(api->client, "history", NULL, sizeof *kept);
    if (!spot_lock_by_deadline(&kept->entry.lock, api)) return spot_lock_timed_out();
    spot_result result = tf_text_equal(kept->server_class, server_class)
                             ? spot_success(&tf_null)
                             : fetch_history(kept, api, server_class);
    if (result.status == SPOT_OK) {
        tf_builder newest = {.arena = api->arena};
        size_t count = kept->auctions.count;
        for (size_t i = count > limit ? count - limit : 0; i < count; i++)
            tf_push(&newest, tf_clone(api->arena, kept->auctions.items[i].value));
        result.body = tf_build(&newest, TF_LIST);
    }
    spot_deadline_unlock(&kept->entry.lock);
    return result;
}
