#include "lifecycle/message.h"

void *tf_message_new(tf_arena *arena, const ProtobufCMessageDescriptor *descriptor) {
    void *message = tf_alloc(arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

bool tf_message_send(tf_stream *stream, tf_arena *arena, const void *message) {
    uint8_t *bytes = tf_alloc(arena, protobuf_c_message_get_packed_size(message), 1);
    return tf_stream_send(stream, bytes, protobuf_c_message_pack(message, bytes));
}
