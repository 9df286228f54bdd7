#include "engine/risk.h"

/* The CLI plans each change again during the apply. An error then could come after a pool is
 * deleted and before its successor is made. */
bool spot_is_strict(const spot_op *op) {
    return op->run && op->run->is_strict && op->plan.phase != SPOT_APPLYING;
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

void spot_warn_of_likely_risk(spot_op *op, const char *summary, const char *detail) {
    if (op->plan.phase == SPOT_PLANNING)
        spot_warn_of_risk(op, NULL, summary, "%s", detail);
    else
        tf_warning(op->call, NULL, summary, "%s", detail);
}
