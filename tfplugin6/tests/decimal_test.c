#include "tfplugin6/decimal.h"

#include <math.h>

#include "support.h"

static const char *parse(const char *text) { return tf_decimal_parse(arena, text, strlen(text)); }

TEST(text_becomes_canonical) {
    const char *good[][2] = {{"0.0120", "0.012"}, {"+007", "7"},       {"-0.0", "0"},
                             {".5", "0.5"},       {"5.", "5"},         {"1e3", "1000"},
                             {"12E-4", "0.0012"}, {"-1.50e+1", "-15"}, {"100", "100"}};
    const char *bad[] = {"",   "-",    ".",   "1e",    "e1",     "1,5",
                         " 1", "0x10", "NaN", "1.2.3", "1e1024", "1e99999999999999999999"};
    for (size_t i = 0; i < TF_COUNT(good); i++) assert_string_equal(parse(good[i][0]), good[i][1]);
    for (size_t i = 0; i < TF_COUNT(bad); i++) assert_null(parse(bad[i]));
    assert_null(tf_decimal_parse(arena, "1\0002", 3));
}

TEST(a_double_takes_its_fewest_digits) {
    assert_string_equal(tf_decimal_from_double(arena, 0.1), "0.1");
    assert_string_equal(tf_decimal_from_double(arena, 0.1 + 0.2), "0.30000000000000004");
    assert_string_equal(tf_decimal_from_double(arena, -1e21), "-1000000000000000000000");
    assert_null(tf_decimal_from_double(arena, INFINITY));
}

TEST(numbers_are_ordered) {
    const char *rising[] = {"-10",  "-9.5",  "-0.1", "0",    "0.009",
                            "0.01", "0.011", "1",    "9.99", "10"};
    for (size_t i = 0; i < TF_COUNT(rising); i++)
        for (size_t j = 0; j < TF_COUNT(rising); j++)
            assert_int_equal(tf_decimal_compare(rising[i], rising[j]), (i > j) - (i < j));
}

TEST(arithmetic_is_exact) {
    assert_string_equal(tf_decimal_add(arena, "0.1", "0.2"), "0.3");
    assert_string_equal(tf_decimal_subtract(arena, "0.1", "1.25"), "-1.15");
    assert_string_equal(tf_decimal_multiply(arena, "0.012", "3"), "0.036");
    assert_string_equal(tf_decimal_multiply(arena, "99999999999999999999", "-0.1"),
                        "-9999999999999999999.9");
    assert_string_equal(tf_decimal_floor(arena, "0.0125", "0.001"), "0.012");
    assert_string_equal(tf_decimal_floor(arena, "-0.5", "2"), "-2");
    assert_string_equal(tf_decimal_ceiling(arena, "0.021", "0.005"), "0.025");
    assert_string_equal(tf_decimal_ceiling(arena, "0.07", "0.01"), "0.07");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(text_becomes_canonical),
        CASE(a_double_takes_its_fewest_digits),
        CASE(numbers_are_ordered),
        CASE(arithmetic_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
