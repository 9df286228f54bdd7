/* cloud-init data, which the API holds in base64. */
#include <string.h>

#include "feature_list.h"
#include "tfplugin6/text.h"

static const tf_value *to_base64(tf_arena *arena, const tf_value *text) {
    return tf_text(text) ? tf_string(arena, tf_base64_encode(arena, text->text, text->length))
                         : text;
}

static const tf_value *from_base64(tf_arena *arena, const tf_value *raw, const tf_value *pool) {
    (void)pool;
    if (!tf_text(raw)) return raw;
    size_t length;
    const char *text = tf_base64_decode(&length, arena, raw->text);
    return text && strlen(text) == length && tf_utf8_is_valid(text, length) ? tf_string(arena, text)
                                                                            : NULL;
}
static const spot_codec base64_codec = {to_base64, from_base64};

// clang-format off
static const spot_field fields[] = {
    {.name = "user_data", .type = TF_STRING, .flags = OPTIONAL | REPLACE, .api = "spec.vmUserData",
     .codec = &base64_codec, .doc = "cloud-init data, as plain text."},
    {0},
};
// clang-format on

const spot_feature spot_user_data = {.fields = fields};
