#include "api/cache/search_cache.h"

#include <stdlib.h>
#include <string.h>

#include "api/cache/deadline_lock.h"
#include "api/client_parts.h"

#define LONGEST_AGE (10 * TF_MINUTE)

typedef struct whole_list {
    struct whole_list *next;
    const char *plural;
    spot_deadline_lock turn; /* Guards the rest, and is held through a fetch. */
    tf_arena *arena;         /* NULL before the first fetch. */
    spot_result result;
    tf_millis began;
    long writes_before;
} whole_list;

struct spot_whole_lists {
    pthread_mutex_t lock;
    whole_list *first;
};

spot_whole_lists *spot_whole_lists_new(void) {
    spot_whole_lists *lists = tf_must(calloc(1, sizeof *lists));
    pthread_mutex_init(&lists->lock, NULL);
    return lists;
}

void spot_whole_lists_free(spot_whole_lists *lists) {
    for (whole_list *each = lists->first, *next; each; each = next) {
        next = each->next;
        tf_arena_free(each->arena);
        free(each);
    }
    free(lists);
}

static whole_list *list_of(spot_whole_lists *lists, const char *plural) {
    pthread_mutex_lock(&lists->lock);
    whole_list *found = lists->first;
    while (found && strcmp(found->plural, plural) != 0) found = found->next;
    if (!found) {
        found = tf_must(calloc(1, sizeof *found));
        *found = (whole_list){.next = lists->first, .plural = plural};
        spot_deadline_lock_init(&found->turn);
        lists->first = found;
    }
    pthread_mutex_unlock(&lists->lock);
    return found;
}

static bool is_usable(const whole_list *list, const spot_api *api, spot_list_age age) {
    if (!list->arena || tf_now() - list->began > LONGEST_AGE) return false;
    if (list->result.status != SPOT_OK) return api->is_advisory;
    return age == SPOT_ANY_RECENT || (api->client->settings.shares_reads &&
                                      list->writes_before == atomic_load(&api->client->writes));
}

spot_result spot_search(const spot_api *api, spot_collection collection, spot_list_age age,
                        spot_object_filter *filter, const void *context) {
    whole_list *list = list_of(api->client->whole_lists, collection.plural);
    if (!spot_lock_by_deadline(&list->turn, api)) return spot_lock_timed_out();
    if (!is_usable(list, api, age)) {
        tf_arena_free(list->arena);
        spot_api fetcher = spot_scratch(api);
        list->arena = fetcher.arena;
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
    spot_deadline_unlock(&list->turn);
    return result;
}
