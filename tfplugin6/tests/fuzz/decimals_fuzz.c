/* Takes two numbers with a space between them. */
#include "fuzz.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    size_t split = strcspn(input, " ");
    const char *a = tf_decimal_parse(arena, input, split);
    if (!a) return;
    REQUIRE(tf_text_equal(a, tf_decimal_parse(arena, a, strlen(a))));
    REQUIRE(strtod(a, NULL) == strtod(input, NULL));
    const char *b =
        split < length ? tf_decimal_parse(arena, input + split + 1, length - split - 1) : NULL;
    if (!b) return;
    const char *difference = tf_decimal_subtract(arena, a, b);
    REQUIRE(tf_text_equal(tf_decimal_add(arena, difference, b), a));
    REQUIRE(tf_decimal_compare(a, b) == tf_decimal_compare(difference, "0"));
    REQUIRE(tf_text_equal(tf_decimal_multiply(arena, a, "2"), tf_decimal_add(arena, a, a)));
    if (tf_decimal_compare(b, "0") <= 0) return;
    const char *excess = tf_decimal_subtract(arena, tf_decimal_ceiling(arena, a, b), a);
    REQUIRE(tf_decimal_compare(excess, "0") >= 0 && tf_decimal_compare(excess, b) < 0);
}
