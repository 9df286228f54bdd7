#include "engine/risk.h"

/* The CLI plans each change again during the apply. An error then could come after a pool is
 * deleted and before its successor is made. */
bool spot_is_strict(const spot_op *op) {
    return op->run && op->run->is_strict && !spot_has_begun_to_apply(op);
}

void spot_warn_of_risk(spot_op *op, const tf_path *path, const char *summary, const char *format,
                       ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *detail = tf_vformat(op->arena, format, arguments);
    va_end(arguments);
    if (spot_is_strict(op))
        tf_error(op->call, path, summary,
                 "%s\n\nThis is an error because the provider has strict = true. To accept it, run "
                 "once with strict = false.",
                 detail);
    else
        tf_warning(op->call, path, summary, "%s", detail);
}
