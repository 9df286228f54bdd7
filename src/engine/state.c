#include "engine/state.h"

const tf_value *spot_with_derived(const spot_op *op, const tf_value *state) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *value = each->derive ? each->derive(op, state) : NULL;
        if (value && !tf_equal(value, tf_get(state, each->name)))
            state = tf_with(op->arena, state, each->name, value);
    }
    return state;
}

const tf_value *spot_with_name_and_derived(const spot_op *op, const tf_value *state) {
    const tf_value *name = tf_string(op->arena, op->name);
    state = tf_with(op->arena, state, "id", name);
    const char *holders[] = {"name", op->kind->name_argument};
    for (size_t i = 0; i < TF_COUNT(holders) && holders[i]; i++)
        if (!tf_is_present(tf_get(state, holders[i])))
            state = tf_with(op->arena, state, holders[i], name);
    return spot_with_derived(op, state);
}

const tf_value *spot_complete_state(const spot_op *op, const tf_value *state) {
    for (const spot_field *each = op->kind->fields; each->name; each++)
        if (!each->api && each->default_value && tf_is_null(tf_get(state, each->name)))
            state = tf_with(op->arena, state, each->name, each->default_value);
    return spot_with_name_and_derived(op, state);
}

/* This provider records both at each write. Imported state lacks the time, and state from
 * rackerlabs/spot lacks the namespace. */
static bool was_written_by_this_provider(const tf_value *state) {
    return !tf_is_null(tf_get(state, "namespace")) && !tf_is_null(tf_get(state, "last_updated"));
}

bool spot_state_may_lack(const spot_field *field, const tf_value *state) {
    return tf_is_empty(tf_get(state, field->name)) &&
           (field->flags & COMPUTED || !was_written_by_this_provider(state));
}

/* What the user wrote comes back as written, and what Spot leaves out is not a change. */
static bool keeps_stored(tf_arena *arena, const spot_field *field, const tf_value *prior,
                         const tf_value *live) {
    const tf_value *stored = tf_get(prior, field->name);
    if (!spot_is_argument(field)) return tf_equal(stored, live);
    /* An immutable value cannot have been removed, so Spot only fails to report it. */
    if (field->flags & REPLACE && tf_is_null(live)) return true;
    /* An immutable value cannot have been added later either, so it is a default that Spot filled
     * in. */
    if (field->flags & REPLACE && tf_is_empty(stored) && !spot_state_may_lack(field, prior))
        return true;
    if (field->flags & (REQUIRED | COMPUTED) && (tf_is_null(live) || tf_is_null(stored)))
        return tf_is_null(live);
    return spot_equivalent(arena, field, stored, live);
}

const tf_value *spot_state_of(spot_op *op, const tf_value *object, const tf_value *prior) {
    const tf_value *state = prior;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!each->api) continue;
        const char *problem;
        const tf_value *live =
            spot_decode_as_written(&problem, op->arena, each, object, tf_get(prior, each->name));
        if (!live) {
            spot_fail_malformed(op, problem);
            return NULL;
        }
        if (!keeps_stored(op->arena, each, prior, live))
            state = tf_with(op->arena, state, each->name, live);
    }
    FOR_EACH_HOOK (feature, op->kind, after_read) state = feature->after_read(op, prior, state);
    return spot_complete_state(
        op, tf_with(op->arena, state, "namespace", tf_string(op->arena, op->namespace)));
}
