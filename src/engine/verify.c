#include "engine/verify.h"

#include "engine/patch.h"
#include "engine/wait.h"
#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

/* Null also for a malformed value, which is reported when state is made from it. */
static const tf_value *stored_value(tf_arena *arena, const spot_field *field,
                                    const tf_value *object, const tf_value *wanted) {
    const char *problem;
    const tf_value *value = spot_decode_as_written(&problem, arena, field, object, wanted);
    return value ? value : &tf_null;
}

/* Compares only the keys that the write sent, since other clients may have added their own. */
static bool has_keys(const tf_value *stored, const tf_value *before, const tf_value *wanted) {
    const tf_value *maps[] = {before, wanted};
    for (size_t i = 0; i < TF_COUNT(maps); i++) {
        for (size_t j = 0; j < maps[i]->count; j++) {
            const char *key = maps[i]->items[j].key;
            bool was_sent = !tf_equal(tf_get(before, key), tf_get(wanted, key));
            if (was_sent && !tf_equal(tf_get(stored, key), tf_get(wanted, key))) return false;
        }
    }
    return true;
}

static bool holds(tf_arena *arena, const spot_field *field, const tf_value *stored,
                  const tf_value *before, const tf_value *wanted) {
    if (field->type == TF_MAP) return has_keys(stored, before, wanted);
    if (tf_is_null(stored) && field->default_value) stored = field->default_value;
    return spot_equivalent(arena, field, stored, wanted);
}

static const char *describe(tf_arena *arena, const spot_field *field, const tf_value *stored,
                            const tf_value *wanted) {
    return tf_format(arena, "%s is %s, not %s", field->name, tf_json_print(arena, stored),
                     tf_json_print(arena, wanted));
}

typedef struct {
    const tf_change *change;
    const spot_edit *edit;
} sent_patch;

/* A computed value that the plan leaves null is Spot's to change at any moment. */
static bool is_compared(tf_arena *arena, const spot_field *field, const sent_patch *sent) {
    return spot_is_changed_in_place(arena, field, sent->edit) &&
           tf_is_wholly_known(tf_get(sent->edit->after, field->name)) &&
           !(field->flags & COMPUTED && tf_is_null(tf_get(sent->change->planned, field->name)));
}

/* NULL if Spot stored the field as it was sent. */
static const char *difference(tf_arena *arena, const spot_field *field, const spot_edit *edit,
                              const tf_value *object) {
    const tf_value *wanted = tf_get(edit->after, field->name);
    const tf_value *stored = stored_value(arena, field, object, wanted);
    return holds(arena, field, stored, tf_get(edit->before, field->name), wanted)
               ? NULL
               : describe(arena, field, stored, wanted);
}

static const char *patch_progress(spot_op *op, const tf_value *object, const void *context) {
    const sent_patch *sent = context;
    const char *all = NULL;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const char *one = is_compared(op->arena, each, sent)
                              ? difference(op->arena, each, sent->edit, object)
                              : NULL;
        if (one) all = tf_text_list_add(op->arena, all, one);
    }
    return all ? tf_format(op->arena, "did not have the change: %s", all) : NULL;
}

bool spot_verify_patch(const tf_value **state, spot_op *op, const tf_change *change,
                       const spot_edit *edit, const tf_value **object) {
    sent_patch sent = {change, edit};
    spot_wait wait = spot_wait_until(op, *object, tf_now() + 5 * TF_SECOND, patch_progress, &sent);
    *object = wait.object;
    if (wait.end == SPOT_WAIT_DONE) return true;

    for (const spot_field *each = op->kind->fields; each->name; each++)
        if (is_compared(op->arena, each, &sent) && !difference(op->arena, each, edit, wait.object))
            *state = tf_with(op->arena, *state, each->name, tf_get(change->planned, each->name));
    return tf_error(
        op->call, NULL, "Spot did not apply the change",
        "Spot accepted the update, but afterwards the %s %s. State keeps the earlier values of "
        "these. Apply again; if it happens again, Spot does not allow this change.",
        spot_subject(op), wait.how_far);
}

bool spot_verify_create(spot_op *op, const tf_value *sent, const tf_value *object) {
    const char *dropped = NULL, *changed = NULL;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *wanted = tf_get(sent, each->name);
        if (!spot_is_argument(each) || !tf_is_present(wanted)) continue;
        const tf_value *stored = stored_value(op->arena, each, object, wanted);
        if (holds(op->arena, each, stored, &tf_null, wanted)) continue;
        if (tf_is_empty(tf_dig(object, each->api)))
            dropped = tf_text_list_add(op->arena, dropped, each->name);
        else
            changed =
                tf_text_list_add(op->arena, changed, describe(op->arena, each, stored, wanted));
    }
    if (dropped)
        tf_warning(
            op->call, NULL, "Spot did not keep all that was sent",
            "Spot made the %s, but does not show %s, so that may have no effect. State keeps "
            "what you configured, and this alone never replaces it.",
            spot_subject(op), dropped);
    return !changed || tf_error(op->call, NULL, "Spot made something other than what was sent",
                                "In the new %s, %s.", spot_subject(op), changed);
}
