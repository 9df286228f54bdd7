#include "commands/assumptions.h"

spot_finding spot_found(const spot_op *op, int verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *detail = tf_vformat(op->arena, format, arguments);
    va_end(arguments);
    return (spot_finding){verdict, detail};
}
