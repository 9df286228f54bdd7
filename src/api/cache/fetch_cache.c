#include "api/cache/fetch_cache.h"

#include "api/cache/entries.h"

typedef struct {
    spot_cache_entry entry;
    spot_result result;
} answer;

spot_result spot_fetch_once(const spot_api *api, const char *topic, const char *key,
                            spot_fetch *fetch, const void *context) {
    answer *kept = spot_cache_entry_of(api->client, topic, key, sizeof *kept);
    if (!spot_lock_by_deadline(&kept->entry.lock, api)) return spot_lock_timed_out();
    if (!kept->entry.arena || (kept->result.status != SPOT_OK && !api->is_advisory)) {
        spot_api scratch = spot_scratch(api);
        spot_result fetched = fetch(&scratch, context);
        kept->result = spot_result_copy(spot_cache_entry_clear(&kept->entry), fetched);
        tf_arena_free(scratch.arena);
    }
    spot_result result =
        kept->result.status == SPOT_OK ? kept->result : spot_result_copy(api->arena, kept->result);
    spot_deadline_unlock(&kept->entry.lock);
    return result;
}
