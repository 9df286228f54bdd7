#include "engine/patch.h"

#include "engine/state.h"

spot_edit spot_edit_of(const spot_op *op, const tf_change *change) {
    spot_edit edit = {change->prior, change->planned, change->config, &tf_empty_map};
    FOR_EACH_HOOK (feature, op->kind, adjust_diff) feature->adjust_diff(op->arena, &edit);
    return edit;
}

bool spot_is_changed_in_place(tf_arena *arena, const spot_field *field, const spot_edit *edit) {
    if (!spot_is_argument(field) || field->flags & REPLACE) return false;
    const tf_value *before = tf_get(edit->before, field->name);
    const tf_value *after = tf_get(edit->after, field->name);
    /* Where unset means "keep the live value", null must not clear it. */
    if (field->flags & COMPUTED && (tf_is_null(after) || tf_is_null(before)))
        return !tf_is_null(after);
    return tf_get(edit->forced, field->name)->truth ||
           !spot_equivalent(arena, field, before, after);
}

bool spot_drop_fields_already_set(spot_op *op, spot_edit *edit) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!spot_is_changed_in_place(op->arena, each, edit) ||
            !spot_state_may_lack(each, edit->before) || tf_get(edit->forced, each->name)->truth)
            continue;
        if (!spot_read_live(op, edit->before)) return false;
        const char *problem;
        const tf_value *live = spot_decode(&problem, op->arena, each, op->live);
        if (!live) return spot_fail_malformed(op, problem);
        const tf_value *after = tf_get(edit->after, each->name);
        if (spot_equivalent(op->arena, each, live, after))
            edit->before = tf_with(op->arena, edit->before, each->name, after);
    }
    return true;
}

bool spot_prepare_write(spot_op *op, spot_edit *edit) {
    FOR_EACH_HOOK (feature, op->kind, before_write) {
        if (!feature->before_write(op, edit)) return false;
    }
    return true;
}

bool spot_edit_writes(tf_arena *arena, const spot_field *fields, const spot_edit *edit) {
    for (const spot_field *each = fields; each->name; each++)
        if (spot_is_changed_in_place(arena, each, edit)) return true;
    return false;
}

/* Key by key, so that a key which another client added since the plan is left alone. */
static const tf_value *map_patch(tf_arena *arena, const tf_value *before, const tf_value *after) {
    tf_builder changes = {.arena = arena};
    for (size_t i = 0; i < before->count; i++)
        if (tf_is_null(tf_get(after, before->items[i].key)))
            tf_put(&changes, before->items[i].key, &tf_null);
    for (size_t i = 0; i < after->count; i++)
        if (!tf_equal(tf_get(before, after->items[i].key), after->items[i].value))
            tf_put(&changes, after->items[i].key, after->items[i].value);
    return tf_build(&changes, TF_MAP);
}

static const tf_value *without_nulls(tf_arena *arena, const tf_value *value) {
    if (!value->count) return value;
    tf_builder kept = {.arena = arena};
    for (size_t i = 0; i < value->count; i++)
        if (!tf_is_null(value->items[i].value))
            tf_put(&kept, value->items[i].key, without_nulls(arena, value->items[i].value));
    return tf_build(&kept, value->type);
}

const tf_value *spot_merge_patch(tf_arena *arena, const spot_field *fields, const spot_edit *edit) {
    const tf_value *patch = &tf_empty_map;
    for (const spot_field *each = fields; each->name; each++) {
        const tf_value *after = tf_get(edit->after, each->name);
        /* A value that is still unknown at apply is one that Spot chooses. */
        if (!spot_is_changed_in_place(arena, each, edit) || !tf_is_wholly_known(after)) continue;
        const tf_value *value = spot_encode(arena, each, after);
        if (each->type == TF_MAP)
            value =
                map_patch(arena, spot_encode(arena, each, tf_get(edit->before, each->name)), value);
        /* A list is replaced whole, so a null inside it would be stored. */
        if (each->type == TF_LIST) value = without_nulls(arena, value);
        patch = tf_with_path(arena, patch, each->api, value);
    }
    return patch;
}

const tf_value *spot_new_object(const spot_op *op, const tf_value *planned) {
    tf_arena *arena = op->arena;
    const tf_value *namespace = tf_string(arena, op->namespace);
    const tf_value *object = TF_MAP_OF(
        arena, {"apiVersion", tf_string(arena, SPOT_API_VERSION)},
        {"kind", tf_string(arena, op->kind->api_kind)},
        {"metadata",
         TF_MAP_OF(arena, {"name", tf_string(arena, op->name)}, {"namespace", namespace})});
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *value = tf_get(planned, each->name);
        if (!spot_is_argument(each) || !tf_is_present(value)) continue;
        object = tf_with_path(arena, object, each->api, spot_encode(arena, each, value));
        if (each->reference)
            object = tf_with_path(arena, object, each->reference,
                                  TF_MAP_OF(arena, {"name", value}, {"namespace", namespace}));
    }
    return without_nulls(arena, object);
}
