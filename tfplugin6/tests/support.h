/* What every unit test uses. Each test has a fresh `arena`. */
#ifndef TFPLUGIN6_TESTS_SUPPORT_H
#define TFPLUGIN6_TESTS_SUPPORT_H

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <cmocka.h>
// clang-format on

#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

static tf_arena *arena;

static inline int open_arena(void **unused) {
    (void)unused;
    arena = tf_arena_new();
    return 0;
}

static inline int close_arena(void **unused) {
    (void)unused;
    tf_arena_free(arena);
    return 0;
}

#define TEST(name) static void name(void **unused __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, open_arena, close_arena)

static inline const tf_value *with_unknowns(const tf_value *value) {
    if (tf_text_equal(tf_text(value), "?")) return &tf_unknown;
    if (!value->count) return value;
    tf_builder items = {.arena = arena};
    for (size_t i = 0; i < value->count; i++)
        tf_put(&items, value->items[i].key, with_unknowns(value->items[i].value));
    return tf_build(&items, value->type);
}

/* JSON with ' for ", and '?' for an unknown. */
static inline const tf_value *value_of(const char *text) {
    char *json = tf_copy_text(arena, text);
    for (char *at = json; (at = strchr(at, '\''));) *at = '"';
    const char *problem;
    const tf_value *value = tf_json_parse(&problem, arena, json, strlen(json));
    assert_non_null(value);
    return with_unknowns(value ? value : &tf_null);
}

static inline const tf_value *with_marks(const tf_value *value) {
    if (tf_is_unknown(value)) return tf_string(arena, "?");
    if (!value->count) return value;
    tf_builder items = {.arena = arena};
    for (size_t i = 0; i < value->count; i++)
        tf_put(&items, value->items[i].key, with_marks(value->items[i].value));
    return tf_build(&items, value->type);
}

#define assert_value(actual, expected)                            \
    assert_string_equal(tf_json_print(arena, with_marks(actual)), \
                        tf_json_print(arena, with_marks(value_of(expected))))

static inline void assert_mentions(const char *text, const char *phrase) {
    if (!text || !strstr(text, phrase))
        fail_msg("\"%s\" lacks \"%s\"", text ? text : "NULL", phrase);
}

#endif
