#include "support.h"
#include "value/codec.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const char *problem;

static const tf_value *shaped(tf_type type, tf_type element, const tf_value *value) {
    return tf_conform(&problem, arena, &(tf_attribute){.type = type, .element = element}, value);
}

TEST(changing_a_map_leaves_the_original) {
    const tf_value *original = value_of("{'a':{'b':1},'ab':2}");
    assert_value(tf_with_path(arena, original, "a.c.d", &tf_true),
                 "{'a':{'b':1,'c':{'d':true}},'ab':2}");
    assert_value(tf_with(arena, original, "a.b", &tf_null), "{'a':{'b':1},'a.b':null,'ab':2}");
    assert_value(original, "{'a':{'b':1},'ab':2}");
    assert_value(tf_dig(original, "ab.c"), "null");
    assert_value(tf_dig(value_of("{'a':'?'}"), "a.b"), "'?'");
    assert_value(tf_unknowns_as_null(arena, value_of("{'a':[1,'?'],'b':'?'}")),
                 "{'a':[1,null],'b':null}");
}

TEST(equality_follows_terraform) {
    const char *distinct[] = {"null",  "''",   "[]",    "{}",    "0",       "'0'",
                              "false", "true", "[1,2]", "[2,1]", "{'a':1}", "{'b':1}"};
    for (size_t i = 0; i < TF_COUNT(distinct); i++)
        for (size_t j = 0; j < TF_COUNT(distinct); j++)
            assert_int_equal(tf_equal(value_of(distinct[i]), value_of(distinct[j])), i == j);
    assert_true(tf_equal(value_of("0.10"), value_of("1e-1")));
    assert_false(tf_equal(&tf_unknown, &tf_unknown));
    const tf_value *set = shaped(TF_SET, TF_NUMBER, value_of("[1,2]"));
    assert_true(tf_equal(set, shaped(TF_SET, TF_NUMBER, value_of("[2,1,2]"))));
    assert_false(tf_equal(set, shaped(TF_SET, TF_NUMBER, value_of("[1,3]"))));
}

TEST(json_numbers_keep_every_digit) {
    const char text[] = "{\"1\\\"2\":[0.12345678901234567890123,\"-3\",true,-9007199254740993]}";
    assert_string_equal(tf_json_print(arena, tf_json_parse(&problem, arena, BYTES(text))), text);
    assert_null(tf_json_print(arena, tf_string_bytes(arena, BYTES("a\0b"))));
}

TEST(bad_json_is_refused_with_its_cause) {
    const char *bad[][2] = {{"", "not valid JSON"},
                            {"{} x", "not valid JSON"},
                            {"\"\\uZZZZ\"", "not valid JSON"},
                            {"\"\\", "not valid JSON"},
                            {"\"\xFF\"", "UTF-8"},
                            {"\"\\u0000\"", "NUL"},
                            {"{\"a\":1,\"a\":2}", "same key"}};
    for (size_t i = 0; i < TF_COUNT(bad); i++) {
        assert_null(tf_json_parse(&problem, arena, bad[i][0], strlen(bad[i][0])));
        assert_mentions(problem, bad[i][1]);
    }
}

TEST(both_codecs_nest_exactly_128_deep) {
    for (size_t depth = TF_MAX_DEPTH; depth <= TF_MAX_DEPTH + 1; depth++) {
        char *json = tf_alloc(arena, 2, depth), *packed = tf_alloc(arena, 1, depth + 1);
        memset(json, '[', depth);
        memset(json + depth, ']', depth);
        memset(packed, 0x91, depth);
        assert_int_equal(tf_json_parse(&problem, arena, json, 2 * depth) != NULL,
                         depth == TF_MAX_DEPTH);
        assert_int_equal(tf_msgpack_parse(&problem, arena, packed, depth + 1) != NULL,
                         depth == TF_MAX_DEPTH);
    }
}

static void assert_repacked(const char *bytes, size_t length, const char *expected,
                            size_t expected_length) {
    const tf_value *value =
        shaped(TF_NUMBER, TF_NULL, tf_msgpack_parse(&problem, arena, bytes, length));
    const char *printed = tf_msgpack_print(&length, arena, value);
    assert_int_equal(length, expected_length);
    assert_memory_equal(printed, expected, length);
}

TEST(a_number_goes_back_in_the_form_that_it_came) {
    const char as_double[] = "\xCB\x3F\x88\x93\x74\xBC\x6A\x7E\xFA";
    assert_repacked(BYTES(as_double), BYTES(as_double));
    assert_repacked(BYTES("\xA6"
                          "0.0120"),
                    BYTES("\xA5"
                          "0.012"));
    assert_repacked(BYTES("\xD0\x80"), BYTES("\xD0\x80"));
    assert_repacked(BYTES("\xCF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), BYTES("\xB4"
                                                                         "18446744073709551615"));
    assert_value(tf_msgpack_parse(&problem, arena, BYTES(as_double)), "0.012");
    /* A refined unknown goes back as a plain one. */
    assert_repacked(BYTES("\xC7\x03\x0C\x81\x01\xC2"), BYTES("\xD4\x00\x00"));
}

TEST(bad_msgpack_is_refused_with_its_cause) {
    const struct {
        const char *bytes;
        size_t length;
        const char *cause;
    } bad[] = {{BYTES("\x92\x01"), "not valid"},   {BYTES("\x01\x01"), "not valid"},
               {BYTES("\xDC\x00"), "not valid"},   {BYTES("\x81\x01\x01"), "not text"},
               {BYTES("\x81\xA1\x00\x01"), "NUL"}, {BYTES("\x82\xA1k\x01\xA1k\x02"), "same key"},
               {BYTES("\xC4\x00"), "binary"},      {BYTES("\xCA\x7F\x80\x00\x00"), "not finite"}};
    for (size_t i = 0; i < TF_COUNT(bad); i++) {
        assert_null(tf_msgpack_parse(&problem, arena, bad[i].bytes, bad[i].length));
        assert_mentions(problem, bad[i].cause);
    }
}

TEST(a_value_takes_the_shape_of_its_schema) {
    const tf_attribute inner[] = {
        {.name = "n", .type = TF_NUMBER}, {.name = "s", .type = TF_STRING}, {0}};
    const tf_attribute outer[] = {{.name = "by_key", .type = TF_MAP, .attributes = inner}, {0}};
    const tf_attribute type = {.type = TF_OBJECT, .attributes = outer};
    assert_value(tf_conform(&problem, arena, &type,
                            value_of("{'old':1,'by_key':{'a':{'n':'1.0'},'b':'?'}}")),
                 "{'by_key':{'a':{'n':1,'s':null},'b':'?'}}");
    assert_null(tf_conform(&problem, arena, &type, value_of("{'by_key':{'a':{'n':'x'}}}")));
    assert_mentions(problem, "by_key[\"a\"].n is not a finite number");
    assert_null(shaped(TF_LIST, TF_BOOL, value_of("[true,1]")));
    assert_string_equal(problem, "[1] is a number, not a boolean");
    assert_null(shaped(TF_STRING, TF_NULL, tf_string(arena, "\xFF")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(changing_a_map_leaves_the_original),
        CASE(equality_follows_terraform),
        CASE(json_numbers_keep_every_digit),
        CASE(bad_json_is_refused_with_its_cause),
        CASE(both_codecs_nest_exactly_128_deep),
        CASE(a_number_goes_back_in_the_form_that_it_came),
        CASE(bad_msgpack_is_refused_with_its_cause),
        CASE(a_value_takes_the_shape_of_its_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
