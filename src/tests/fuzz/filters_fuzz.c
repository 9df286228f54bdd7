#include "fuzz/fuzz.h"
#include "sources/filter.h"

static const spot_filter_key keys[] = {
    {"text", "x", SPOT_BY_TEXT}, {"number", "x", SPOT_BY_NUMBER}, {"size", "x", SPOT_BY_SIZE}, {0}};

static const tf_value *list_of(tf_arena *arena, const tf_value *item) {
    tf_builder list = {.arena = arena};
    tf_push(&list, item);
    return tf_build(&list, TF_LIST);
}

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    (void)length;
    const tf_value *text = tf_string(arena, input);
    const tf_value *objects = list_of(arena, TF_MAP_OF(arena, {"x", text}));
    for (const spot_filter_key *key = keys; key->name; key++) {
        const tf_value *filters =
            list_of(arena, TF_MAP_OF(arena, {"name", tf_string(arena, key->name)},
                                     {"values", list_of(arena, text)}));
        bool valid = spot_filters_validate(&(tf_call){.arena = arena}, keys, filters);
        /* A value matches itself, unless it is a comparison. */
        bool plain = key->type == SPOT_BY_TEXT || spot_quantity_in(arena, key->type, text);
        REQUIRE(valid || !plain);
        REQUIRE(spot_filters_apply(arena, keys, filters, objects)->count == plain);
    }
}
