#include "nodegroup/observe.h"

#include "api/cache/search_cache.h"
#include "api/spot/pools.h"
#include "engine/patch.h"
#include "engine/record.h"
#include "features/replacement/key_holders.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/choices.h"
#include "nodegroup/pool_spec.h"
#include "tfplugin6/text.h"

static int index_of(const spot_group *group, const char *name) {
    for (int i = 0; i < group->count; i++)
        if (tf_text_equal(group->pools[i].name, name)) return i;
    return -1;
}

/* The pool's entry in state, or null. */
static const tf_value *stored_entry(const spot_group *group, const char *name) {
    const tf_value *entries = tf_get(group->prior, "pools");
    for (size_t i = 0; i < entries->count; i++)
        if (tf_text_equal(tf_text(tf_get(entries->items[i].value, "name")), name))
            return entries->items[i].value;
    return &tf_null;
}

/* A group with no nodes can be renamed or replaced, and the new one may have made a pool under the
 * same key by the time that the old one is destroyed. */
static bool is_of_successor(const spot_group *group, const tf_value *pool) {
    if (!tf_is_null(group->wanted) || !tf_is_null(stored_entry(group, spot_name_of(pool))))
        return false;
    spot_op made = spot_pool_op(group, false, pool);
    return spot_has_unsaved_role(pool) || spot_was_made_by_this_run(&made);
}

static bool is_member(const tf_value *pool, const void *context) {
    const spot_group *group = context;
    const char *owner = spot_group_of(pool);
    if (owner && group->key)
        return tf_text_equal(owner, group->key) &&
               tf_text_equal(tf_text(tf_dig(pool, "spec.cloudSpace")), group->cloudspace) &&
               !is_of_successor(group, pool);
    const tf_value *entry = stored_entry(group, spot_name_of(pool));
    const char *uid = tf_text(tf_get(entry, "uid"));
    return !tf_is_null(entry) && (!uid || tf_text_equal(uid, spot_uid_of(pool)));
}

/* Maps the name of each pool that may be the group's to its listed object, or to null. */
static spot_result find_candidates(const spot_group *group, bool on_demand) {
    tf_arena *arena = group->op.arena;
    spot_op kind = spot_pool_op(group, on_demand, NULL);
    spot_result listed =
        spot_search(&kind.api, spot_collection_of(&kind), SPOT_ANY_RECENT, is_member, group);
    if (listed.status != SPOT_OK) return listed;
    /* A list may be old or cut short, so only a pool's own NotFound says that it is gone. */
    const tf_value *found = &tf_empty_map, *entries = tf_get(group->prior, "pools");
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = tf_text(tf_get(entries->items[i].value, "name"));
        if (name && tf_get(entries->items[i].value, "on_demand")->truth == on_demand)
            found = tf_with(arena, found, name, &tf_null);
    }
    for (int i = 0; i < group->count; i++)
        if (group->pools[i].kind == kind.kind)
            found = tf_with(arena, found, group->pools[i].name, &tf_null);
    for (size_t i = 0; i < listed.body->count; i++)
        found = tf_with(arena, found, spot_name_of(listed.body->items[i].value),
                        listed.body->items[i].value);
    return spot_success(found);
}

/* The body is a list of API objects. */
static spot_result read_members(const spot_group *group, bool on_demand, spot_freshness freshness) {
    spot_result candidates = find_candidates(group, on_demand);
    if (candidates.status != SPOT_OK) return candidates;
    spot_op kind = spot_pool_op(group, on_demand, NULL);
    tf_builder members = {.arena = kind.arena};
    for (size_t i = 0; i < candidates.body->count; i++) {
        tf_item each = candidates.body->items[i];
        spot_result pool = freshness == SPOT_AFRESH || tf_is_null(each.value)
                               ? spot_get(&kind.api, spot_collection_of(&kind), each.key)
                               : spot_success(each.value);
        if (pool.status != SPOT_OK && !spot_is_gone(pool)) return pool;
        if (pool.status == SPOT_OK && is_member(pool.body, group)) tf_push(&members, pool.body);
    }
    return spot_success(tf_build(&members, TF_LIST));
}

static spot_seen_pool seen_of(const spot_group *group, const spot_op *pool) {
    int at = index_of(group, pool->name);
    bool is_same = at >= 0 && tf_text_equal(group->pools[at].uid, pool->uid);
    spot_seen_pool seen = is_same ? group->seen[at] : (spot_seen_pool){0};
    seen.role = spot_role_of(pool->live);
    /* A group that wants no pool does not mark the one that it adopted. */
    if (seen.role == SPOT_ADOPTED && !spot_wants_of(group->wanted).pool &&
        spot_has_role(pool->live, SPOT_RETIRING))
        seen.role = SPOT_RETIRING;
    seen.autoscales = spot_autoscales(pool->live);
    int64_t held = spot_servers_held(pool->live);
    seen.has_servers = held > 0;
    /* The market can take a new pool's servers back at any step, and the reply to a write may be
     * the first to show it. So the count is compared with the most so far, not with the last. */
    int64_t after_last_step = is_same ? spot_servers_held(group->pools[at].live) : 0;
    if (after_last_step > seen.most_servers) seen.most_servers = after_last_step;
    if (held > seen.most_servers) seen.most_servers = held;
    if (held < seen.most_servers && held < spot_servers_wanted(pool->live))
        seen.can_take_pods = false;
    return seen;
}

static spot_result read_pools(spot_group *group, spot_freshness freshness) {
    spot_result spot = read_members(group, false, freshness);
    spot_result on_demand = spot.status == SPOT_OK ? read_members(group, true, freshness) : spot;
    if (on_demand.status != SPOT_OK) return on_demand;
    size_t first = spot.body->count, count = first + on_demand.body->count;
    spot_op *pools = TF_NEW(group->op.arena, spot_op, count + 1);
    spot_seen_pool *seen = TF_NEW(group->op.arena, spot_seen_pool, count + 1);
    for (size_t i = 0; i < count; i++) {
        const tf_item *item = i < first ? &spot.body->items[i] : &on_demand.body->items[i - first];
        pools[i] = spot_pool_op(group, i >= first, item->value);
        seen[i] = seen_of(group, &pools[i]);
    }
    group->pools = pools;
    group->seen = seen;
    group->count = (int)count;
    return spot;
}

spot_result spot_observe(spot_group *group, spot_freshness freshness) {
    spot_result result = read_pools(group, freshness);
    if (result.status != SPOT_OK || group->key || !group->count) return result;
    /* An adopted pool is marked now, perhaps by a run that went on to make another pool. */
    spot_name_group(group, spot_group_of(group->pools[0].live));
    return group->key ? read_pools(group, freshness) : result;
}

static bool matches(const spot_group *group, const spot_op *pool) {
    const tf_value *wanted = group->wanted;
    /* Its name says what it was made for, even if Spot then shows something else. */
    if (tf_text_equal(pool->name, spot_wanted_pool_name(group))) return true;
    return spot_is_on_demand(group, pool) == tf_get(wanted, "on_demand")->truth &&
           tf_equal(tf_dig(pool->live, "spec.serverClass"), tf_get(wanted, "server_class")) &&
           spot_has_wanted_trigger(group, pool);
}

bool spot_compare_pools(spot_group *group) {
    for (int i = 0; i < group->count; i++) {
        spot_op *pool = &group->pools[i];
        spot_seen_pool *seen = &group->seen[i];
        spot_edit edit;
        seen->matches = spot_wants_of(group->wanted).pool && matches(group, pool);
        if (seen->matches && !spot_edit_for_pool(&edit, group, pool)) return false;
        seen->needs_patch =
            seen->matches &&
            (spot_edit_writes(pool->arena, pool->kind->fields, &edit) ||
             !tf_equal(tf_dig(pool->live, SPOT_FALLBACK_PATH), spot_fallback_mark(group)));
    }
    return true;
}

spot_result spot_find_stranger(const spot_group *group, const char *key) {
    const spot_op *op = &group->op;
    spot_result pools = spot_pools_of(&op->api, spot_parents_of(op), group->cloudspace);
    for (size_t i = 0; pools.status == SPOT_OK && i < pools.body->count; i++) {
        const tf_value *listed = pools.body->items[i].value;
        if (index_of(group, spot_name_of(listed)) >= 0) continue;
        spot_result holder = spot_confirm_key_holder(op, listed, key);
        if (holder.status != SPOT_OK || !tf_is_null(holder.body)) return holder;
    }
    return pools.status == SPOT_OK ? spot_success(&tf_null) : pools;
}
