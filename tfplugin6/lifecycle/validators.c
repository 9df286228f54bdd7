#include "tfplugin6/clock.h"
#include "tfplugin6/schema.h"

bool tf_validate_duration(tf_call *call, const tf_path *path, const tf_value *value) {
    tf_millis span;
    return tf_duration_parse(&span, value->text) ||
           tf_error(call, path, "Invalid duration",
                    "%s is \"%s\". Write a duration such as \"90s\", \"20m\" or \"1h30m\".",
                    tf_path_text(call->arena, path), value->text);
}

bool tf_validate_count(tf_call *call, const tf_path *path, const tf_value *value) {
    int64_t count;
    return (tf_as_integer(&count, value) && count >= 0 && count <= INT32_MAX) ||
           tf_error(call, path, "Invalid count",
                    "%s is %s. It must be a whole number from 0 to 2147483647.",
                    tf_path_text(call->arena, path), value->text);
}

bool tf_validate_not_empty(tf_call *call, const tf_path *path, const tf_value *value) {
    return !tf_is_empty(value) || tf_error(call, path, "Empty value", "%s must not be empty.",
                                           tf_path_text(call->arena, path));
}
