#include "engine/planned_action.h"

#include "tfplugin6/text.h"

/* The CLI plans a replacement twice: as an update, and then with no prior state. The second plan
 * gets the private state of the first, and nothing else tells it from a create. */
static const char first_plan_key[] = "first_plan";
/* The private state of a new object's plan also goes to the delete that comes before its create. */
static const char new_object_key[] = "plans_new_object";

spot_planned_action spot_action_for(const spot_op *op, const char *plural, const char *name) {
    int64_t action = SPOT_UNSEEN;
    tf_as_integer(&action, spot_run_recall(op->run, plural, name));
    return (spot_planned_action)action;
}

void spot_set_action(const spot_op *op, const char *name, spot_planned_action action) {
    spot_run_note(op->run, op->kind->plural, name, tf_integer(op->arena, action));
}

const tf_value *spot_names_with_action(const spot_op *op, const char *plural) {
    return spot_run_keys(op->run, op->arena, plural);
}

typedef struct {
    const spot_op *op;
    const char *name;
} parent_of;

static bool has_plan(const void *context) {
    const parent_of *parent = context;
    return spot_action_for(parent->op, parent->op->kind->parent.plural, parent->name) !=
           SPOT_IN_STATE;
}

static bool is_replaced(const void *context) {
    const parent_of *parent = context;
    return spot_action_for(parent->op, parent->op->kind->parent.plural, parent->name) != SPOT_KEPT;
}

bool spot_await_parent_plan(const spot_op *op, const char *parent_name) {
    static const char never_planned[] = "parents that were waited for in vain";
    const tf_millis for_a_refresh = 2 * TF_SECOND, for_a_second_plan = 100;
    parent_of parent = {op, parent_name};
    if (has_plan(&parent) || spot_run_recall(op->run, never_planned, parent_name)->truth)
        return false;
    if (spot_run_await(op->run, for_a_refresh, has_plan, &parent) == SPOT_NEVER_NOTED)
        spot_run_note(op->run, never_planned, parent_name, &tf_true);
    else
        spot_run_await(op->run, for_a_second_plan, is_replaced, &parent);
    return true;
}

static const char *planned_name(const spot_op *op, const tf_change *change) {
    return op->kind->name_argument ? tf_text(tf_get(change->planned, op->kind->name_argument))
                                   : NULL;
}

void spot_find_what_is_replaced(spot_op *op, const tf_change *change) {
    if (tf_is_null(change->planned)) return;
    if (!tf_is_null(change->prior)) {
        if (tf_change_replaces(change)) op->replaces = op->name;
        return;
    }
    const tf_value *first_plan = tf_private_get(op->call, first_plan_key);
    op->replaces = tf_text(tf_get(first_plan, "id"));
    op->hides_warnings = op->replaces && !tf_get(first_plan, "replaces")->truth;
    op->was_checked = op->replaces && !op->hides_warnings;
    if (op->replaces) return;

    /* A tainted object has no first plan, but its state was opened. */
    const char *name = planned_name(op, change);
    spot_planned_action action = spot_action_for(op, op->kind->plural, name);
    if (action == SPOT_IN_STATE || action == SPOT_DESTROYED) op->replaces = name;
}

void spot_record_plan(spot_op *op, const tf_change *change) {
    const char *name = planned_name(op, change);
    spot_forget_first_plan(op->call);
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
                                 {"replaces", tf_bool(op->replaces)}));
        if (!op->replaces) spot_set_action(op, op->name, SPOT_KEPT);
    }
    bool is_renamed = name && !tf_text_equal(name, op->replaces);
    spot_set_action(op, op->replaces, is_renamed ? SPOT_DESTROYED : SPOT_REPLACED);
    if (is_renamed && spot_action_for(op, op->kind->plural, name) != SPOT_KEPT)
        spot_set_action(op, name, SPOT_CREATED);
}

void spot_forget_first_plan(tf_call *call) {
    tf_private_set(call, first_plan_key, &tf_null);
    tf_private_set(call, new_object_key, &tf_null);
}

bool spot_is_deleted_first(const spot_op *op) {
    return tf_private_get(op->call, new_object_key)->truth;
}

void spot_note_made(const spot_op *op) { spot_run_note(op->run, "made", op->uid, &tf_true); }

bool spot_was_made_by_this_run(const spot_op *op) {
    return spot_run_recall(op->run, "made", op->uid)->truth;
}

void spot_note_failed_successor(const spot_op *op, const char *obstacle, bool has_failed) {
    spot_run_note(op->run, "failed successors", obstacle, tf_bool(has_failed));
}

bool spot_has_failed_successor(const spot_op *op, const char *obstacle) {
    return spot_run_recall(op->run, "failed successors", obstacle)->truth;
}
