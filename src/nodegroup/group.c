#include "nodegroup/group.h"

#include <string.h>

#include "api/kube/uuid.h"
#include "api/spot/pools.h"
#include "tfplugin6/text.h"

void spot_name_group(spot_group *group, const char *key) {
    group->key = key;
    if (group->cloudspace && key)
        group->op.name = tf_format(group->op.arena, "%s/%s", group->cloudspace, key);
}

spot_group spot_group_for(tf_call *call, const tf_value *prior, const tf_value *wanted) {
    const tf_value *source = tf_is_null(prior) ? wanted : prior;
    spot_group group = {.op = spot_op_for(call, &tf_null),
                        .kinds = call->type_data,
                        .prior = prior,
                        .arguments = wanted,
                        .wanted = wanted,
                        .cloudspace = tf_text(tf_get(source, "cloudspace_name"))};
    group.op.name = tf_text(tf_get(prior, "id"));
    if (!spot_is_adopting(prior)) spot_name_group(&group, tf_text(tf_get(source, "key")));
    return group;
}

spot_op spot_pool_op(const spot_group *group, bool on_demand, const tf_value *live) {
    spot_op pool = group->op;
    pool.kind = on_demand ? group->kinds->on_demand : group->kinds->spot;
    pool.name = live ? spot_name_of(live) : NULL;
    pool.uid = live ? spot_uid_of(live) : NULL;
    pool.live = live;
    pool.live_at = tf_now();
    pool.plan.type = live ? SPOT_PLAN_UPDATE : SPOT_PLAN_CREATE;
    pool.plan.replaces = NULL;
    return pool;
}

bool spot_is_on_demand(const spot_group *group, const spot_op *pool) {
    return pool->kind == group->kinds->on_demand;
}

bool spot_is_adopting(const tf_value *state) {
    const char *id = tf_text(tf_get(state, "id"));
    return id && !strchr(id, '/');
}

spot_group_wants spot_wants_of(const tf_value *state) {
    bool scales = !tf_is_null(tf_get(state, "autoscaling"));
    return (spot_group_wants){
        .pool = !tf_is_null(state) &&
                (scales || !tf_equal(tf_get(state, "desired_server_count"), &tf_zero)),
        .autoscaler = scales && !tf_get(state, "on_demand")->truth};
}

bool spot_is_own_setting(const char *name) {
    return tf_text_equal(name, "rollout") || tf_text_equal(name, "timeouts") ||
           tf_text_equal(name, "deletion_protection");
}

const char *spot_role_name(spot_role role) {
    static const char *const names[] = {
        [SPOT_ADOPTED] = "adopted",   [SPOT_STARTING] = "starting",      [SPOT_SERVING] = "serving",
        [SPOT_RETIRING] = "retiring", [SPOT_BEING_DELETED] = "deleting",
    };
    return names[role];
}

bool spot_has_role(const tf_value *pool, spot_role role) {
    return tf_text_equal(tf_text(tf_dig(pool, SPOT_ROLE_PATH)), spot_role_name(role));
}

spot_role spot_role_of(const tf_value *pool) {
    if (spot_is_being_deleted(pool)) return SPOT_BEING_DELETED;
    if (!spot_group_of(pool)) return SPOT_ADOPTED;
    if (spot_has_role(pool, SPOT_SERVING)) return SPOT_SERVING;
    return spot_has_role(pool, SPOT_RETIRING) ? SPOT_RETIRING : SPOT_STARTING;
}

bool spot_has_unsaved_role(const tf_value *pool) {
    return tf_text_equal(tf_text(tf_dig(pool, SPOT_ROLE_PATH)), SPOT_UNSAVED_ROLE);
}

bool spot_is_unsaved(const spot_group *group) {
    for (int i = 0; i < group->count; i++)
        if (!spot_is_being_deleted(group->pools[i].live) &&
            !spot_has_unsaved_role(group->pools[i].live))
            return false;
    return true;
}

bool spot_has_wanted_trigger(const spot_group *group, const spot_op *pool) {
    const tf_value *own = tf_dig(pool->live, SPOT_TRIGGER_PATH),
                   *wanted = tf_get(group->wanted, "rotation_trigger");
    return tf_equal(own, wanted) || (tf_is_empty(own) && tf_is_empty(wanted));
}

const char *spot_wanted_pool_name(const spot_group *group) {
    const char *class = tf_text(tf_get(group->wanted, "server_class")),
               *trigger = tf_text(tf_get(group->wanted, "rotation_trigger"));
    if (!class || !group->key) return NULL;
    return spot_uuid_from(
        group->op.arena,
        tf_format(group->op.arena, "nodegroup/%s/%s/%s/%s/%d/%s", group->op.namespace,
                  group->cloudspace, group->key, class, tf_get(group->wanted, "on_demand")->truth,
                  trigger ? trigger : ""));
}
