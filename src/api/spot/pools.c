#include "api/spot/pools.h"

#include <string.h>
#include <time.h>

#include "api/cache/search_cache.h"
#include "api/wording.h"
#include "tfplugin6/text.h"

const spot_pool_type spot_pool_types[] = {
    {"spotnodepools", "spot_spotnodepool", "cloudspaces", "spec.cloudSpace"},
    {"ondemandnodepools", "spot_ondemandnodepool", "cloudspaces", "spec.cloudSpace"},
    {"autopilotnodepools", "spot_autopilotnodepool", "cloudspaces", "spec.cloudSpace"},
    {"vmpools", "spot_vmpool", "vmcloudspaces", "spec.vmCloudSpace"},
    {0},
};

/* The sum of a count of the pool's own and one of each of Autopilot's allocations. */
static int64_t total(const tf_value *pool, const char *own, const char *of_allocation) {
    const int64_t most = INT32_MAX;
    const tf_value *allocations = tf_dig(pool, "status.allocations");
    int64_t sum = spot_count_at(pool, own) % most;
    for (size_t i = 0; i < allocations->count; i++)
        sum += spot_count_at(allocations->items[i].value, of_allocation) % most;
    return sum;
}

int64_t spot_servers_held(const tf_value *pool) {
    bool is_on_demand = !tf_is_null(tf_dig(pool, "status.reservedCount"));
    return total(pool, is_on_demand ? "status.reservedCount" : "status.wonCount", "wonNodes");
}

int64_t spot_servers_wanted(const tf_value *pool) {
    return total(pool, "spec.desired", "desiredNodes");
}

const char *spot_status_of(const tf_value *pool) {
    static const char *const paths[] = {"status.bidStatus", "status.reservedStatus",
                                        "status.phase"};
    for (size_t i = 0; i < TF_COUNT(paths); i++)
        if (!tf_text_is_empty(tf_text(tf_dig(pool, paths[i])))) return tf_dig(pool, paths[i])->text;
    return "";
}

bool spot_has_lost_bid(const tf_value *pool) { return tf_text_equal(spot_status_of(pool), "Lost"); }

bool spot_is_at_server_cap(const tf_value *pool) {
    return spot_servers_held(pool) < spot_servers_wanted(pool) &&
           spot_has_word(spot_status_of(pool), "speedbump");
}

bool spot_was_changed_within(tf_arena *arena, const tf_value *pool, tf_millis span) {
    const char *written = spot_spec_written_at(pool),
               *since = tf_timestamp(arena, time(NULL) - tf_real_span(span) / TF_SECOND);
    return written && since && strcmp(written, since) > 0;
}

bool spot_is_auctioned(const tf_value *pool) {
    if (tf_text_equal(tf_text(tf_dig(pool, "spec.poolType")), "ondemand")) return false;
    return !tf_is_null(tf_dig(pool, "spec.bidPrice")) || !tf_is_null(tf_dig(pool, "spec.vcpu"));
}

bool spot_autoscales(const tf_value *pool) {
    return tf_dig(pool, "spec.autoscaling.enabled")->truth;
}

bool spot_is_autopilot_child(const tf_value *pool) {
    return !tf_is_empty(
        tf_get(tf_dig(pool, "metadata.labels"), "autopilotnodepool.ngpc.rxt.io/name"));
}

const char *spot_group_of(const tf_value *pool) { return tf_text(tf_dig(pool, SPOT_GROUP_PATH)); }

const tf_value *spot_node_pool_names(tf_arena *arena, const tf_value *pool) {
    tf_builder names = {.arena = arena};
    tf_push(&names, tf_dig(pool, "metadata.name"));
    const tf_value *allocations = tf_dig(pool, "status.allocations");
    for (size_t i = 0; i < allocations->count; i++)
        tf_push(&names, tf_get(allocations->items[i].value, "spotNodePool"));
    return tf_build(&names, TF_LIST);
}

typedef struct {
    const char *path, *name;
    bool with_deleted;
} parent_link;

static bool is_child(const tf_value *pool, const void *context) {
    const parent_link *parent = context;
    return tf_text_equal(tf_text(tf_dig(pool, parent->path)), parent->name) &&
           (parent->with_deleted || !spot_is_being_deleted(pool)) && !spot_is_autopilot_child(pool);
}

static spot_result pools_of(const spot_api *api, spot_collection parents, const char *parent_name,
                            bool with_deleted) {
    tf_arena *arena = api->arena;
    tf_builder pools = {.arena = arena};
    for (const spot_pool_type *type = spot_pool_types; type->plural; type++) {
        if (!tf_text_equal(type->parent_plural, parents.plural)) continue;
        spot_collection collection = {.plural = type->plural, .namespace = parents.namespace};
        spot_result found =
            spot_search(api, collection, SPOT_ANY_RECENT, is_child,
                        &(parent_link){type->parent_path, parent_name, with_deleted});
        if (found.status != SPOT_OK) return found;
        for (size_t i = 0; i < found.body->count; i++) {
            const tf_value *pool = tf_with(arena, found.body->items[i].value, "plural",
                                           tf_string(arena, type->plural));
            tf_push(&pools, tf_with(arena, pool, "type_name", tf_string(arena, type->type_name)));
        }
    }
    return spot_success(tf_build(&pools, TF_LIST));
}

spot_result spot_pools_of(const spot_api *api, spot_collection parents, const char *parent_name) {
    return pools_of(api, parents, parent_name, false);
}

spot_result spot_all_pools_of(const spot_api *api, spot_collection parents,
                              const char *parent_name) {
    return pools_of(api, parents, parent_name, true);
}
