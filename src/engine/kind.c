#include "engine/kind.h"

// clang-format off
static const spot_field common_fields[] = {
    {.name = "uid", .type = TF_STRING, .flags = STABLE, .api = "metadata.uid", .absent = &tf_null,
     .doc = "Spot's unique ID for the object. A later object of the same name has another."},
    {0},
};
// clang-format on

static spot_field *append_fields(spot_field *next, const spot_field *fields, unsigned left_out) {
    for (const spot_field *each = fields; each && each->name; each++)
        if (!(each->flags & left_out)) *next++ = *each;
    return next;
}

static const spot_field *all_fields(tf_arena *arena, const spot_kind *kind, unsigned left_out) {
    size_t count = spot_count_fields(common_fields) + spot_count_fields(kind->fields);
    FOR_EACH_HOOK (feature, kind, fields) count += spot_count_fields(feature->fields);
    spot_field *fields = TF_NEW(arena, spot_field, count + 1), *next = fields;
    FOR_EACH_HOOK (feature, kind, fields) next = append_fields(next, feature->fields, left_out);
    next = append_fields(next, kind->fields, left_out);
    append_fields(next, common_fields, left_out);
    return fields;
}

const spot_kind *spot_kind_assemble(tf_arena *arena, const spot_kind *kind) {
    spot_kind *assembled = TF_NEW(arena, spot_kind, 1);
    *assembled = *kind;
    assembled->fields = all_fields(arena, kind, DATA_SOURCE_ONLY);
    assembled->data_source_fields = all_fields(arena, kind, 0);
    return assembled;
}

void spot_edit_force(tf_arena *arena, spot_edit *edit, const char *name) {
    edit->forced = tf_with(arena, edit->forced, name, &tf_true);
}

const tf_value *spot_get_if_declared(const spot_op *op, const tf_value *state, const char *name) {
    return spot_find_field(op->kind->fields, name) ? tf_get(state, name) : &tf_null;
}

const tf_value *spot_newly_planned(const tf_change *change, const char *name) {
    const tf_value *planned = tf_get(change->planned, name);
    bool is_new = tf_is_present(planned) && !tf_equal(planned, tf_get(change->prior, name));
    return is_new ? planned : &tf_null;
}

const char *spot_parent_name(const spot_kind *kind, const tf_value *object) {
    if (!kind->parent.attribute) return NULL;
    return tf_text(tf_dig(object, spot_find_field(kind->fields, kind->parent.attribute)->api));
}

const spot_field *spot_protecting_field(const spot_kind *kind) {
    const spot_field *each = kind->fields;
    while (each->name && !(each->flags & PROTECTS)) each++;
    return each;
}

bool spot_protects(const spot_kind *kind, const tf_value *state) {
    const char *name = spot_protecting_field(kind)->name;
    return name && tf_get(state, name)->truth;
}
