#include "api/kube/uuid.h"

#include <openssl/sha.h>
#include <string.h>

#include "tfplugin6/platform.h"

/* Always marked as version 4, the only kind that Spot is known to take. */
static const char *format_uuid(tf_arena *arena, const unsigned char *b) {
    return tf_format(arena, "%02x%02x%02x%02x-%02x%02x-%02x%02x-%02x%02x-%02x%02x%02x%02x%02x%02x",
                     b[0], b[1], b[2], b[3], b[4], b[5], (b[6] & 0x0F) | 0x40, b[7],
                     (b[8] & 0x3F) | 0x80, b[9], b[10], b[11], b[12], b[13], b[14], b[15]);
}

const char *spot_random_uuid(tf_arena *arena) {
    unsigned char bytes[16];
    tf_random_bytes(bytes, sizeof bytes);
    return format_uuid(arena, bytes);
}

const char *spot_uuid_from(tf_arena *arena, const char *text) {
    unsigned char digest[SHA256_DIGEST_LENGTH];
    return format_uuid(arena, SHA256((const unsigned char *)text, strlen(text), digest));
}
