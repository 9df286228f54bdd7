#include "features/common/parent_settings.h"

#include "engine/record.h"

/* Unknown if it cannot be read. */
static const tf_value *setting_of(const spot_op *op, const char *name, const spot_field *field) {
    const tf_value *value = spot_noted_setting(op, name, field);
    if (!tf_is_null(value)) return value;

    const tf_value *parent = spot_get_advisory(op, op->kind->parent.plural, name);
    value = tf_dig(parent, field->api);
    if (tf_is_null(value) && !tf_is_null(parent) && field->default_value)
        value = field->default_value;
    if (value->type != field->type) value = &tf_unknown;
    spot_note_live_setting(op, name, field, value);
    return value;
}

static spot_parent_setting setting_of_new_parents(const spot_op *op, const spot_field *field) {
    const char *plural = op->kind->parent.plural;
    const tf_value *names = spot_names_with_action(op, plural);
    spot_parent_setting found = {NULL, &tf_unknown};
    if (spot_has_unnamed_parent(op)) return found;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].value->text;
        spot_planned_action action = spot_action_for(op, plural, name);
        if (action != SPOT_CREATED && action != SPOT_REPLACED) continue;
        const tf_value *value = setting_of(op, name, field);
        if (found.name && !tf_equal(value, found.value))
            return (spot_parent_setting){NULL, &tf_unknown};
        found = (spot_parent_setting){name, value};
    }
    return found;
}

spot_parent_setting spot_setting_of_parent(const spot_op *op, const tf_change *change,
                                           const spot_field *field) {
    const spot_parent *parent = &op->kind->parent;
    spot_parent_setting found = {tf_text(tf_get(change->planned, parent->attribute)), &tf_unknown};
    spot_planned_action old =
        spot_action_for(op, parent->plural, tf_text(tf_get(change->prior, parent->attribute)));
    /* With the parent's id unknown, the new parents in this plan stand in for it. A wrong guess
     * would refuse a replacement, so one is judged by them only if its old parent is going. */
    if (found.name)
        found.value = setting_of(op, found.name, field);
    else if (!op->plan.replaces || old == SPOT_REPLACED || old == SPOT_DESTROYED)
        found = setting_of_new_parents(op, field);
    if (!tf_is_present(found.value)) found.name = NULL;
    return found;
}
