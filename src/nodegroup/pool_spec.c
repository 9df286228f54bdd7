#include "nodegroup/pool_spec.h"

#include "api/spot/pools.h"
#include "engine/patch.h"
#include "engine/state.h"
#include "features/pool/autoscaling.h"
#include "nodegroup/choices.h"
#include "tfplugin6/text.h"

static const char count_name[] = "desired_server_count";

const tf_value *spot_as_pool(const spot_op *pool, const tf_value *state) {
    if (tf_is_null(state)) return state;
    tf_builder shared = {.arena = pool->arena};
    for (size_t i = 0; i < state->count; i++) {
        const spot_field *field = spot_find_field(pool->kind->fields, state->items[i].key);
        if (field && spot_is_argument(field)) tf_put(&shared, field->name, state->items[i].value);
    }
    return tf_build(&shared, TF_MAP);
}

/* With no count configured, a pool keeps its own, and one that takes over gets the old pool's. */
static int64_t live_count(const spot_group *group, const spot_op *pool) {
    int64_t count = pool->live ? spot_servers_wanted(pool->live) : 0;
    if (pool->live && spot_role_of(pool->live) == SPOT_SERVING) return count;
    for (int i = 0; i < group->count; i++) {
        int64_t other = spot_servers_wanted(group->pools[i].live);
        if (spot_role_of(group->pools[i].live) != SPOT_STARTING && other > count) count = other;
    }
    return count ? count : 1;
}

const tf_value *spot_wanted_of_pool(const spot_group *group, const spot_op *pool) {
    tf_arena *arena = pool->arena;
    const tf_value *wanted = spot_as_pool(pool, group->wanted);
    if (!tf_is_null(tf_get(group->wanted, "autoscaling")) || tf_is_null(tf_get(wanted, count_name)))
        wanted =
            tf_with(arena, wanted, count_name,
                    tf_integer(arena, spot_within_bounds(live_count(group, pool), group->wanted)));
    /* Beside another pool it gets the autoscaler only once its nodes are there, since that would
     * take them away again as unused. */
    bool is_alone = group->count == (pool->live ? 1 : 0);
    return is_alone || (pool->live && spot_autoscales(pool->live))
               ? wanted
               : tf_with(arena, wanted, "autoscaling", &tf_null);
}

/* A key that another client has added since the plan is left alone. */
static const tf_value *only_known_keys(const spot_group *group, const tf_value *live,
                                       const char *name) {
    const tf_value *map = tf_get(live, name);
    tf_builder known = {.arena = group->op.arena};
    for (size_t i = 0; i < map->count; i++)
        if (!tf_is_null(tf_get(tf_get(group->prior, name), map->items[i].key)) ||
            !tf_is_null(tf_get(tf_get(group->wanted, name), map->items[i].key)))
            tf_put(&known, map->items[i].key, map->items[i].value);
    return tf_with(group->op.arena, live, name, tf_build(&known, TF_MAP));
}

bool spot_edit_for_pool(spot_edit *edit, const spot_group *group, spot_op *pool) {
    const tf_value *wanted = spot_wanted_of_pool(group, pool);
    const tf_value *live = spot_state_of(pool, pool->live, wanted);
    if (!live) return false;
    if (group->count == 1 && spot_role_of(pool->live) == SPOT_SERVING)
        live = only_known_keys(group, only_known_keys(group, live, "labels"), "annotations");
    *edit = spot_edit_of(pool, &(tf_change){live, wanted, wanted, &tf_empty_map});
    return spot_prepare_write(pool, edit);
}

const tf_value *spot_fallback_mark(const spot_group *group) {
    tf_arena *arena = group->op.arena;
    return group->choice ? tf_string(arena, spot_choice_name(arena, group->arguments)) : &tf_null;
}
