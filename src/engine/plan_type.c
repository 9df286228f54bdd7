#include "engine/plan_type.h"

#include "engine/record.h"
#include "tfplugin6/text.h"

/* The CLI plans a replacement twice: as an update, and then with no prior state. The second plan
 * gets the private state of the first, and nothing else tells it from a create. */
static const char first_plan_key[] = "first_plan";
/* The private state of a new object's plan also goes to the delete that comes before its create. */
static const char new_object_key[] = "plans_new_object";

static const char *planned_name(const spot_op *op, const tf_change *change) {
    return op->kind->name_argument ? tf_text(tf_get(change->planned, op->kind->name_argument))
                                   : NULL;
}

static spot_plan_info classify(const spot_op *op, const tf_change *change) {
    spot_phase phase = op->plan.phase;
    if (tf_is_null(change->planned)) return (spot_plan_info){SPOT_PLAN_DESTROY, .phase = phase};
    if (tf_change_replaces(change))
        return (spot_plan_info){SPOT_PLAN_REPLACE, .phase = phase, .replaces = op->name};
    if (!tf_is_null(change->prior)) return (spot_plan_info){SPOT_PLAN_UPDATE, .phase = phase};

    const tf_value *first_plan = tf_private_get(op->call, first_plan_key);
    bool is_forced_replace = !tf_get(first_plan, "replaces")->truth;
    const char *old = tf_text(tf_get(first_plan, "id"));
    if (old)
        return (spot_plan_info){
            is_forced_replace ? SPOT_PLAN_FORCED_REPLACE : SPOT_PLAN_REPLACE_AGAIN, .phase = phase,
            .replaces = old};

    /* A tainted object has no first plan, but its state was opened. */
    const char *name = planned_name(op, change);
    spot_planned_action action = spot_action_for(op, op->kind->plural, name);
    return action == SPOT_IN_STATE || action == SPOT_DESTROYED
               ? (spot_plan_info){SPOT_PLAN_REPLACE, .phase = phase, .replaces = name}
               : (spot_plan_info){SPOT_PLAN_CREATE, .phase = phase};
}

void spot_find_plan_type(spot_op *op, const tf_change *change) { op->plan = classify(op, change); }

void spot_record_plan(spot_op *op, const tf_change *change) {
    const char *name = planned_name(op, change);
    spot_forget_plan(op->call);
    if (op->run) op->run->has_planned = true;
    if (tf_is_null(change->planned)) {
        /* Another resource may have planned a new object of this name. */
        spot_planned_action before = spot_action_for(op, op->kind->plural, op->name);
        spot_set_action(op, op->name, before == SPOT_REPLACED ? SPOT_REPLACED : SPOT_DESTROYED);
        return;
    }
    if (tf_is_null(change->prior)) {
        tf_private_set(op->call, new_object_key, &tf_true);
    } else {
        tf_private_set(op->call, first_plan_key,
                       TF_MAP_OF(op->arena, {"id", tf_string(op->arena, op->name)},
                                 {"replaces", tf_bool(op->plan.replaces)}));
        if (!op->plan.replaces) spot_set_action(op, op->name, SPOT_KEPT);
    }
    bool is_renamed = name && !tf_text_equal(name, op->plan.replaces);
    spot_set_action(op, op->plan.replaces, is_renamed ? SPOT_DESTROYED : SPOT_REPLACED);
    if (is_renamed && spot_action_for(op, op->kind->plural, name) != SPOT_KEPT)
        spot_set_action(op, name, SPOT_CREATED);
}

void spot_forget_plan(tf_call *call) {
    tf_private_set(call, first_plan_key, &tf_null);
    tf_private_set(call, new_object_key, &tf_null);
}

bool spot_is_deleted_first(const spot_op *op) {
    return tf_private_get(op->call, new_object_key)->truth;
}
