#include "features/replacement/lineage.h"

#include <string.h>

#include "api/kube/objects.h"
#include "tfplugin6/text.h"

bool spot_is_successor(const tf_value *pool, const tf_value *of) {
    return of && spot_uid_of(of) &&
           tf_text_equal(tf_text(tf_dig(pool, SPOT_PREDECESSOR_PATH)), spot_uid_of(of));
}

const tf_value *spot_predecessor_in(const tf_value *pools, const tf_value *pool) {
    for (size_t i = 0; i < pools->count; i++)
        if (spot_is_successor(pool, pools->items[i].value)) return pools->items[i].value;
    return NULL;
}

const tf_value *spot_successor_in(const tf_value *pools, const tf_value *pool) {
    for (size_t i = 0; i < pools->count; i++)
        if (spot_is_successor(pools->items[i].value, pool)) return pools->items[i].value;
    return NULL;
}

static const char *made_at(const tf_value *pool) {
    const char *moment = tf_text(tf_dig(pool, "metadata.creationTimestamp"));
    return moment ? moment : "";
}

/* Timestamps are whole seconds, so they decide only where a pool in between is gone. */
static const tf_value *end_of_line(const tf_value *pools, bool newest) {
    const tf_value *found = NULL;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if ((newest ? spot_successor_in : spot_predecessor_in)(pools, pool)) continue;
        if (!found || (strcmp(made_at(pool), made_at(found)) > 0) == newest) found = pool;
    }
    return found || !pools->count ? found : pools->items[0].value;
}

const tf_value *spot_newest_pool(const tf_value *pools) { return end_of_line(pools, true); }
const tf_value *spot_oldest_pool(const tf_value *pools) { return end_of_line(pools, false); }
