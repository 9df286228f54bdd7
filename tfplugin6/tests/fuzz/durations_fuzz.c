#include "fuzz.h"
#include "tfplugin6/clock.h"

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    (void)length;
    tf_millis span, longer;
    if (!tf_duration_parse(&span, input)) return;
    REQUIRE(span >= 0);
    if (tf_duration_parse(&longer, tf_format(arena, "%s1h", input)))
        REQUIRE(llabs(longer - span - TF_HOUR) <= 1);
}
