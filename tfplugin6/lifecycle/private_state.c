/* Private state travels as a JSON object, as terraform-plugin-framework's does. */
#include <string.h>

#include "lifecycle/rpc.h"
#include "tfplugin6/json.h"

static const tf_value *parse(tf_arena *arena, ProtobufCBinaryData bytes) {
    const char *problem;
    const tf_value *state = tf_json_parse(&problem, arena, (const char *)bytes.data, bytes.len);
    return state && state->type == TF_MAP ? state : &tf_empty_map;
}

const tf_value *tf_private_get(const tf_call *call, const char *key) {
    return call->private_state ? tf_get(call->private_state, key) : &tf_null;
}

void tf_private_set(tf_call *call, const char *key, const tf_value *value) {
    const tf_value *before = call->private_state ? call->private_state : &tf_empty_map;
    tf_builder after = {.arena = call->arena};
    for (size_t i = 0; i < before->count; i++)
        if (strcmp(before->items[i].key, key) != 0)
            tf_put(&after, before->items[i].key, before->items[i].value);
    if (!tf_is_null(value)) tf_put(&after, tf_copy_text(call->arena, key), value);
    call->private_state = tf_build(&after, TF_MAP);
}

void tf_decode_private(tf_call *call, ProtobufCBinaryData received) {
    call->private_state = parse(call->arena, received);
}

ProtobufCBinaryData tf_encode_private(tf_call *call, ProtobufCBinaryData received) {
    /* Bytes in another provider's format survive for as long as nothing is set. */
    if (tf_equal(call->private_state, parse(call->arena, received))) return received;
    char *json = tf_json_print(call->arena, call->private_state);
    if (json) return (ProtobufCBinaryData){strlen(json), (uint8_t *)json};
    tf_error(call, NULL, "Provider bug", "The private state holds a NUL character.");
    return received;
}
