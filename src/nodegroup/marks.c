#include "nodegroup/marks.h"

#include "api/spot/pools.h"
#include "engine/write.h"
#include "features/replacement/pool_key.h"

static const tf_value *with_text(tf_arena *arena, const tf_value *object, const char *path,
                                 const char *text) {
    return tf_with_path(arena, object, path, tf_string(arena, text));
}

const tf_value *spot_with_marks(const spot_group *group, const tf_value *object, const char *role,
                                const tf_value *trigger) {
    tf_arena *arena = group->op.arena;
    const char *key = tf_text(tf_get(group->wanted, "key"));
    object = with_text(arena, with_text(arena, object, SPOT_GROUP_PATH, key), SPOT_KEY_PATH, key);
    object = with_text(arena, object, SPOT_ROLE_PATH, role);
    return tf_is_empty(trigger) ? object : tf_with_path(arena, object, SPOT_TRIGGER_PATH, trigger);
}

bool spot_refuse_lost_annotations(spot_op *pool, const char *outcome) {
    return tf_error(pool->call, NULL, "Spot does not keep a pool's annotations",
                    "A node group records there which pools are its own, and the %s came back "
                    "without them. %s Use spot_spotnodepool or spot_ondemandnodepool instead.",
                    spot_subject(pool), outcome);
}

/* An adopted pool gets the configured trigger, so that adopting it never rotates its nodes. One
 * whose annotations were removed outside may have been in mid-drain, unless it is the only one. */
bool spot_mark_adopted(spot_group *group, spot_op *pool) {
    const tf_value *source = spot_is_adopting(group->prior) ? group->wanted : group->prior;
    bool may_be_cordoned = group->count > 1 || spot_has_role(pool->live, SPOT_RETIRING);
    const char *role = spot_role_name(may_be_cordoned ? SPOT_RETIRING : SPOT_SERVING);
    const tf_value *marked = spot_send_patch(
        pool, spot_with_marks(group, &tf_null, role, tf_get(source, "rotation_trigger")));
    if (marked) pool->live = marked;
    return marked &&
           (spot_group_of(marked) ||
            spot_refuse_lost_annotations(
                pool, "It is untouched: remove the group from state, and import the pool."));
}

spot_result spot_set_role(spot_op *pool, spot_role role) {
    spot_writer writer = spot_writer_for(pool);
    spot_result result = spot_patch_until_taken(
        &writer, spot_target_of(pool),
        with_text(pool->arena, &tf_null, SPOT_ROLE_PATH, spot_role_name(role)));
    if (result.status == SPOT_OK) pool->live = result.body;
    return result;
}

bool spot_change_role(spot_op *pool, spot_role role) {
    spot_result result = spot_set_role(pool, role);
    return result.status == SPOT_OK || spot_fail_to(pool, "update", result, NULL);
}
