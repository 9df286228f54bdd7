#include "engine/names.h"

#include "api/http/url.h"

bool spot_validate_label(tf_call *call, const tf_path *path, const tf_value *value) {
    return spot_is_label(value->text) ||
           tf_error(call, path, "Invalid name",
                    "%s is \"%s\". A name is 1 to 63 lowercase letters, digits and hyphens, and "
                    "neither starts nor ends with a hyphen.",
                    tf_path_text(call->arena, path), value->text);
}

bool spot_validate_name(tf_call *call, const tf_path *path, const tf_value *value) {
    return spot_is_name(value->text) ||
           tf_error(call, path, "Invalid name",
                    "%s is \"%s\". Such a name is lowercase letters, digits, dots and hyphens.",
                    tf_path_text(call->arena, path), value->text);
}
