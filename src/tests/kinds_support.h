/* Runs a kind's callbacks with no network: the provider's settings count as unknown. */
#pragma once

#include "engine/lifecycle.h"
#include "kinds/kinds.h"
#include "support.h"
#include "value/codec.h"

static inline tf_resource resource_of(const spot_kind *kind) {
    return spot_resource_of(arena, spot_kind_assemble(arena, kind));
}

/* `base` with the members of `changes` laid over it, in the resource's shape. */
static inline const tf_value *state_from(const tf_resource *resource, const char *base,
                                         const char *changes) {
    const tf_value *state = value_of(base), *more = value_of(changes);
    for (size_t i = 0; i < more->count; i++)
        state = tf_with(arena, state, more->items[i].key, more->items[i].value);
    const char *problem;
    tf_attribute type = {.type = TF_OBJECT, .attributes = resource->schema.attributes};
    return tf_conform(&problem, arena, &type, state);
}

/* Compares only the attributes that `expected` has. */
static inline void assert_includes(const char *name, const tf_value *state, const char *expected) {
    const tf_value *wanted = value_of(expected), *got = &tf_empty_map;
    for (size_t i = 0; i < wanted->count; i++)
        got = tf_with(arena, got, wanted->items[i].key, tf_get(state, wanted->items[i].key));
    const char *text = tf_json_print(arena, with_marks(got));
    if (strcmp(text, tf_json_print(arena, with_marks(wanted))) != 0)
        fail_msg("%s: %s, not %s", name, text, expected);
}

static inline void assert_says(const char *name, const tf_call *call, const char *phrase) {
    const char *said = "";
    for (const tf_diagnostic *each = call->diagnostics; each; each = each->next)
        said = tf_text_list_add(arena, said, each->detail);
    if (phrase ? !strstr(said, phrase) : call->failed) fail_msg("%s: said \"%s\"", name, said);
}
