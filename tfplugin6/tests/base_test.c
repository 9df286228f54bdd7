#include "support.h"
#include "tfplugin6/buffer.h"
#include "tfplugin6/clock.h"

TEST(a_buffer_remembers_overflow) {
    tf_buffer buffer = {.limit = 4};
    assert_true(tf_buffer_add(&buffer, "abc"));
    assert_false(tf_buffer_add(&buffer, "de"));
    assert_false(tf_buffer_add(&buffer, "d"));
    assert_string_equal(tf_buffer_finish(&buffer, arena), "abc");
}

TEST(merged_memory_outlives_its_arena) {
    tf_arena *scratch = tf_arena_new();
    const char *small = tf_copy_text(scratch, "kept"), *large = tf_format(scratch, "%99999s", "x");
    tf_arena_merge(arena, scratch);
    assert_string_equal(small, "kept");
    assert_int_equal(strlen(large), 99999);
}

TEST(durations_are_read_as_go_reads_them) {
    const struct {
        const char *text;
        tf_millis span;
    } good[] = {{"0", 0},          {"90s", 90000}, {"1h30m", 5400000},
                {"1.5h", 5400000}, {".5s", 500},   {"+2m", 120000},
                {"250ms", 250},    {"3000us", 3},  {"0.3s", 300}};
    const char *bad[] = {"", "10", "1d", "-1s", "s", ".s", "1 h", "1h ", "9999999999h"};
    tf_millis span;
    for (size_t i = 0; i < TF_COUNT(good); i++) {
        assert_true(tf_duration_parse(&span, good[i].text));
        assert_int_equal(span, good[i].span);
    }
    for (size_t i = 0; i < TF_COUNT(bad); i++) assert_false(tf_duration_parse(&span, bad[i]));
}

TEST(a_stop_ends_sleeps_until_resumed) {
    tf_stop();
    assert_false(tf_sleep_until(tf_now() + TF_HOUR));
    tf_resume();
    assert_true(tf_sleep_until(tf_now() + 1));
}

TEST(timestamps_are_utc) {
    assert_string_equal(tf_timestamp(arena, 951782400), "2000-02-29T00:00:00Z");
    assert_null(tf_timestamp(arena, -1));
    assert_null(tf_timestamp(arena, INT64_MAX));
}

TEST(only_well_formed_utf8_is_valid) {
    const char *bad[] = {"\x80",         "\xC0\xAF",     "\xE2\x82",
                         "\xE2\x28\xA1", "\xED\xA0\x80", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < TF_COUNT(bad); i++)
        assert_false(tf_utf8_is_valid(bad[i], strlen(bad[i])));
    assert_true(tf_utf8_is_valid("a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x9A\x80", 10));
}

TEST(base64_takes_both_alphabets) {
    size_t length;
    assert_string_equal(tf_base64_encode(arena, "\xFB\xFF", 2), "+/8=");
    assert_string_equal(tf_base64_decode(&length, arena, "-_8"), "\xFB\xFF");
    assert_string_equal(tf_base64_decode(&length, arena, "YW\nJjZA==\n"), "abcd");
    assert_int_equal(length, 4);
    const char *bad[] = {"a", "ab=c", "a*cd"};
    for (size_t i = 0; i < TF_COUNT(bad); i++)
        assert_null(tf_base64_decode(&length, arena, bad[i]));
}

TEST(shown_text_has_no_secrets_or_control_codes) {
    tf_secret_add("short");
    tf_secret_add("long-secret");
    tf_secret_add("long-secret-and-more");
    assert_string_equal(
        tf_text_for_display(arena, "short long-secret-and-more long-secret\n\x1B\xFF"),
        "short [redacted] [redacted]\n\xEF\xBF\xBD\xEF\xBF\xBD");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_buffer_remembers_overflow),
        CASE(merged_memory_outlives_its_arena),
        CASE(durations_are_read_as_go_reads_them),
        CASE(a_stop_ends_sleeps_until_resumed),
        CASE(timestamps_are_utc),
        CASE(only_well_formed_utf8_is_valid),
        CASE(base64_takes_both_alphabets),
        CASE(shown_text_has_no_secrets_or_control_codes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
