#include "fuzz.h"
#include "tfplugin6/json.h"
#include "value/codec.h"

static const tf_attribute members[] = {
    {.name = "b", .type = TF_BOOL},
    {.name = "n", .type = TF_NUMBER},
    {.name = "s", .type = TF_SET, .element = TF_STRING},
    {.name = "l", .type = TF_LIST, .attributes = members},
    {.name = "m", .type = TF_MAP, .attributes = members},
    {0},
};
static const tf_attribute type = {.type = TF_OBJECT, .attributes = members};

static void check_round_trip(tf_arena *arena, const tf_value *parsed) {
    const char *problem;
    const tf_value *value = parsed ? tf_conform(&problem, arena, &type, parsed) : NULL;
    if (!value) return;
    size_t length;
    const char *packed = tf_msgpack_print(&length, arena, value);
    const tf_value *again = tf_msgpack_parse(&problem, arena, packed, length);
    REQUIRE(again && (again = tf_conform(&problem, arena, &type, again)));
    REQUIRE(tf_equal(tf_unknowns_as_null(arena, value), tf_unknowns_as_null(arena, again)));
}

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    const char *problem;
    check_round_trip(arena, tf_msgpack_parse(&problem, arena, input, length));
    const tf_value *json = tf_json_parse(&problem, arena, input, length);
    REQUIRE(!json != !problem);
    check_round_trip(arena, json);
    if (!json) return;
    const char *printed = tf_json_print(arena, json);
    const tf_value *again = tf_json_parse(&problem, arena, printed, strlen(printed));
    REQUIRE(again && tf_equal(json, again));
}
