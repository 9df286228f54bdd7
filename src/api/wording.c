#include "api/wording.h"

#include <inttypes.h>

const char *spot_counted(tf_arena *arena, int64_t count, const char *noun) {
    return tf_format(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}
