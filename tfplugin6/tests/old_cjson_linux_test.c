/* Stands in for cJSON before 1.7.19 without Debian's patch, which refuses a long number. */
#include <cjson/cJSON.h>
#include <string.h>

#include "support.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
cJSON *__real_cJSON_ParseWithLengthOpts(const char *text, size_t length, const char **rest,
                                        cJSON_bool whole);

cJSON *__wrap_cJSON_ParseWithLengthOpts(const char *text, size_t length, const char **rest,
                                        cJSON_bool whole) {
    for (size_t i = 0, run = 0; i < length; i++) {
        run = strchr("+-.0123456789", text[i]) ? run + 1 : 0;
        if (run == 64) return NULL;
    }
    return __real_cJSON_ParseWithLengthOpts(text, length, rest, whole);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

TEST(a_number_of_any_length_is_read_exactly) {
    for (int digits = 58; digits < 160; digits++) {
        const char *number = tf_format(arena, "-0.021%0*d", digits, 1), *problem;
        const char *text =
            tf_format(arena, "{\"a\\\"1\":true,\"bid\":%s,\"n\":[2,%s]}", number, number);
        const tf_value *read = tf_json_parse(&problem, arena, text, strlen(text));
        assert_non_null(read);
        assert_string_equal(tf_json_print(arena, read), text);
        assert_string_equal(tf_json_parse(&problem, arena, number, strlen(number))->text, number);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_number_of_any_length_is_read_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
