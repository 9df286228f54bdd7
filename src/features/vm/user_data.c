/* cloud-init data, which the API holds in base64. */
#include <string.h>

#include "features/feature_list.h"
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

/* It often holds passwords, and Spot may quote it in a refusal: encoded, whole, or one line. */
static void adjust_diff(tf_arena *arena, spot_edit *edit) {
    const size_t most_lines = 200, shortest_line = 12;
    const tf_value *data = tf_get(edit->after, "user_data");
    if (!tf_text(data)) return;
    tf_secret_add(data->text);
    tf_secret_add(to_base64(arena, data)->text);
    char *rest, *line = strtok_r(tf_copy_text(arena, data->text), "\r\n", &rest);
    for (size_t i = 0; line && i < most_lines; i++, line = strtok_r(NULL, "\r\n", &rest))
        if (strlen(line + strspn(line, " \t")) >= shortest_line)
            tf_secret_add(tf_text_trim(arena, line));
}

const spot_feature spot_user_data = {
    .fields = fields,
    .adjust_diff = adjust_diff,
};
