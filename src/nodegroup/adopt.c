/* Brings a group into state: from storage, from a pool's state, or from Spot. Adopting a pool sends
 * no write. Until the next update marks that pool, the group's id is the pool's name. */
#include <string.h>

#include "api/cache/search_cache.h"
#include "api/http/url.h"
#include "api/spot/pools.h"
#include "engine/find.h"
#include "engine/pulumi.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/callbacks.h"
#include "nodegroup/observe.h"
#include "nodegroup/state.h"
#include "tfplugin6/text.h"

bool spot_upgrade_group(const tf_value **state, tf_call *call, int64_t stored_version) {
    (void)stored_version;
    spot_group group = spot_group_for(call, *state, *state);
    if (!group.op.name || !group.cloudspace)
        return tf_error(call, NULL, "State has no name",
                        "The stored node group lacks its id or its cloudspace. Remove it from "
                        "state, and import it.");
    spot_note_stored_state(&group.op, *state);
    spot_note_pools(&group, *state, SPOT_IN_STATE);
    return true;
}

bool spot_move_to_group(const tf_value **stored, tf_call *call, const char *source_type,
                        int64_t source_version) {
    static const char *const kept[] = {
        "cloudspace_name", "key",    "server_class", "bid_price", "desired_server_count",
        "autoscaling",     "labels", "annotations",  "taints",    "namespace",
        "max_hourly_cost"};
    tf_arena *arena = call->arena;
    bool on_demand = tf_text_equal(source_type, "spot_ondemandnodepool");
    if (source_version || (!on_demand && !tf_text_equal(source_type, "spot_spotnodepool")))
        return tf_error(call, NULL, "Cannot move this resource",
                        "This %s cannot become a spot_nodegroup. Only a spot_spotnodepool or a "
                        "spot_ondemandnodepool can, as this provider or rackerlabs/spot stores it.",
                        source_type);
    /* rackerlabs/spot gave on-demand pools no id, and others one with the namespace. */
    const tf_value *old = *stored, *state = &tf_empty_map;
    const char *id = tf_text(tf_get(old, tf_is_empty(tf_get(old, "id")) ? "name" : "id"));
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *namespace = spot_split_id(&op, id ? id : "");
    for (size_t i = 0; i < TF_COUNT(kept); i++)
        state = tf_with(arena, state, kept[i], tf_get(old, kept[i]));
    if (!tf_is_empty(namespace)) state = tf_with(arena, state, "namespace", namespace);
    const tf_value *name = tf_string(arena, *op.name ? op.name : NULL);
    tf_builder pools = {.arena = arena};
    tf_push(
        &pools,
        TF_MAP_OF(arena, {"name", name}, {"uid", tf_get(old, "uid")},
                  {"server_class", tf_get(old, "server_class")}, {"on_demand", tf_bool(on_demand)},
                  {"role", tf_string(arena, spot_role_name(SPOT_ADOPTED))},
                  {"won_count", tf_get(old, on_demand ? "reserved_count" : "won_count")}));
    state = tf_with(arena, tf_with(arena, state, "id", name), "pools", tf_build(&pools, TF_LIST));
    state = tf_with(arena, state, "on_demand", on_demand ? &tf_true : &tf_null);
    *stored = tf_with(arena, state, "deletion_protection",
                      tf_bool(tf_get(old, "deletion_protection")->truth));
    return true;
}

/* The state of the group that `pool` belongs to, or would. NULL after reporting a failure. */
static const tf_value *state_around(const spot_group *finder, const tf_value *pool,
                                    bool on_demand) {
    tf_arena *arena = finder->op.arena;
    tf_builder pools = {.arena = arena};
    tf_push(&pools, spot_pool_entry(arena, pool, on_demand));
    const tf_value *seed =
        TF_MAP_OF(arena, {"id", tf_string(arena, spot_name_of(pool))},
                  {"cloudspace_name", tf_string(arena, tf_text(tf_dig(pool, "spec.cloudSpace")))},
                  {"key", tf_string(arena, spot_key_of(pool))}, {"deletion_protection", &tf_false},
                  {"pools", tf_build(&pools, TF_LIST)});
    spot_group group = spot_group_for(finder->op.call, seed, seed);
    group.op.namespace = finder->op.namespace;
    spot_result observed = spot_observe(&group, SPOT_FROM_LISTS);
    if (observed.status == SPOT_OK) return spot_live_group_state(&group, seed);
    spot_fail_to(&group.op, "read", observed, NULL);
    return NULL;
}

/* What is NULL fits any pool. */
typedef struct {
    const char *cloudspace, *key, *name;
} wanted_pool;

static bool fits(const tf_value *pool, const void *context) {
    const wanted_pool *wanted = context;
    return !spot_is_being_deleted(pool) && !spot_is_autopilot_child(pool) &&
           (!wanted->cloudspace ||
            tf_text_equal(tf_text(tf_dig(pool, "spec.cloudSpace")), wanted->cloudspace)) &&
           (!wanted->key || tf_text_equal(spot_key_of(pool), wanted->key)) &&
           (!wanted->name || tf_text_equal(spot_name_of(pool), wanted->name));
}

/* A list of API objects, each with `on_demand` as a member. NULL after reporting a failure. */
static const tf_value *find_pools(spot_group *finder, wanted_pool wanted) {
    tf_builder found = {.arena = finder->op.arena};
    for (int on_demand = 0; on_demand < 2; on_demand++) {
        spot_op kind = spot_pool_op(finder, on_demand, NULL);
        spot_result pools =
            spot_search(&kind.api, spot_collection_of(&kind), SPOT_AFTER_OWN_WRITES, fits, &wanted);
        if (pools.status != SPOT_OK) {
            spot_fail(&finder->op, "list pools", pools, NULL);
            return NULL;
        }
        for (size_t i = 0; i < pools.body->count; i++)
            tf_push(&found, tf_with(kind.arena, pools.body->items[i].value, "on_demand",
                                    tf_bool(on_demand)));
    }
    return tf_build(&found, TF_LIST);
}

bool spot_import_group(const tf_value **state, tf_call *call, const char *id,
                       const tf_value *identity) {
    static const char form[] = "Give CLOUDSPACE/KEY, such as \"prod/workers\", or the name of a "
                               "spot or an on-demand pool, which is a UUID.";
    spot_group finder = spot_group_for(call, &tf_null, &tf_null);
    wanted_pool wanted = {.name = id};
    const char *slash = id ? strchr(id, '/') : NULL;
    if (slash)
        wanted =
            (wanted_pool){tf_copy_bytes(call->arena, id, (size_t)(slash - id)), slash + 1, NULL};
    if (!id) {
        wanted = (wanted_pool){tf_text(tf_get(identity, "cloudspace_name")),
                               tf_text(tf_get(identity, "key")), NULL};
        id = tf_format(call->arena, "%s/%s", wanted.cloudspace ? wanted.cloudspace : "",
                       wanted.key ? wanted.key : "");
    }
    if (wanted.name ? !spot_is_name(id)
                    : !spot_is_name(wanted.cloudspace) || tf_text_is_empty(wanted.key))
        return tf_error(call, NULL, "Invalid ID", "\"%s\" is not valid. %s", id, form);
    finder.op.name = id;
    const tf_value *pools = spot_connect(&finder.op, identity) ? find_pools(&finder, wanted) : NULL;
    if (!pools) return false;
    if (!pools->count)
        return tf_error(call, NULL, "No such node group",
                        "No pool in %s fits \"%s\". %s A group with a count of 0 has no pool, and "
                        "needs no import.",
                        finder.op.namespace, id, form);
    const tf_value *pool = pools->items[0].value;
    if (pools->count > 1 && !spot_group_of(pool))
        return tf_error(call, NULL, "Several pools have this key",
                        "A rollout of \"%s\" has not finished. Finish it with the pool's own "
                        "resource, and then import the group.",
                        id);
    const tf_value *imported = state_around(&finder, pool, tf_get(pool, "on_demand")->truth);
    if (imported) *state = imported;
    return imported;
}

bool spot_list_groups(tf_call *call, tf_listing *listing, const tf_value *config) {
    spot_group finder = spot_group_for(call, &tf_null, &tf_null);
    wanted_pool wanted = {.cloudspace = tf_text(tf_get(config, "cloudspace_name"))};
    const tf_value *pools = spot_connect(&finder.op, &tf_null) ? find_pools(&finder, wanted) : NULL;
    for (size_t i = 0; pools && i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (!spot_group_of(pool)) continue;
        const tf_value *state = state_around(&finder, pool, tf_get(pool, "on_demand")->truth);
        if (!state) break;
        /* A group in mid-rollout is listed once, for the first of its pools that is not being
         * deleted. */
        const tf_value *own = tf_get(state, "pools");
        size_t first = 0;
        while (first < own->count && tf_text_equal(tf_get(own->items[first].value, "role")->text,
                                                   spot_role_name(SPOT_BEING_DELETED)))
            first++;
        if (first < own->count &&
            tf_text_equal(tf_get(own->items[first].value, "name")->text, spot_name_of(pool)) &&
            !tf_listing_add(listing, tf_get(state, "id")->text, state))
            break;
    }
    return !call->failed;
}
