#include <inttypes.h>
#include <msgpack.h>
#include <string.h>

#include "tfplugin6/buffer.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"
#include "value/codec.h"

static const char not_msgpack[] = "is not valid msgpack";

/* msgpack-c nests only 32 deep, and allocates whatever count a header claims. So the headers of
 * arrays and maps are read here, and it reads everything else. */
typedef struct {
    tf_arena *arena;
    msgpack_zone zone;
    const char *bytes;
    size_t length, at;
    const char *problem;
} reader;

static const tf_value *refuse(reader *input, const char *problem) {
    if (!input->problem) input->problem = problem;
    return &tf_null;
}

static const tf_value *from_double(reader *input, double number) {
    const char *text = tf_decimal_from_double(input->arena, number);
    if (!text) return refuse(input, "holds a number that is not finite");
    tf_value *value = TF_NEW(input->arena, tf_value, 1);
    *value =
        (tf_value){.type = TF_NUMBER, .from_double = true, .text = text, .length = strlen(text)};
    return value;
}

static const tf_value *read_scalar(reader *input) {
    msgpack_object object;
    if (msgpack_unpack(input->bytes, input->length, &input->at, &input->zone, &object) <= 0)
        return refuse(input, not_msgpack);
    switch (object.type) {
    case MSGPACK_OBJECT_NIL: return &tf_null;
    case MSGPACK_OBJECT_EXT: return &tf_unknown; /* Refinements of an unknown are not kept. */
    case MSGPACK_OBJECT_BOOLEAN: return tf_bool(object.via.boolean);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return tf_integer(input->arena, object.via.i64);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return tf_number(input->arena, tf_format(input->arena, "%" PRIu64, object.via.u64));
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return from_double(input, object.via.f64);
    case MSGPACK_OBJECT_STR:
        return tf_string_bytes(input->arena, object.via.str.ptr, object.via.str.size);
    default: return refuse(input, "holds binary data, which no type here takes");
    }
}

/* Returns TF_LIST or TF_MAP after reading such a header, and otherwise TF_NULL. */
static tf_type read_header(size_t *count, reader *input) {
    unsigned char first = (unsigned char)input->bytes[input->at];
    if (first >= 0x80 && first <= 0x9F) {
        input->at++;
        *count = first & 0x0FU;
        return first < 0x90 ? TF_MAP : TF_LIST;
    }
    if (first < 0xDC || first > 0xDF) return TF_NULL;
    size_t size = first & 1 ? 4 : 2;
    *count = 0;
    if (input->length - ++input->at < size) refuse(input, not_msgpack);
    while (size-- && !input->problem)
        *count = *count << 8 | (unsigned char)input->bytes[input->at++];
    return first >= 0xDE ? TF_MAP : TF_LIST;
}

static const tf_value *read_value(reader *input, int depth) {
    if (input->at >= input->length) return refuse(input, not_msgpack);
    size_t count;
    tf_type type = read_header(&count, input);
    if (type == TF_NULL) return read_scalar(input);
    if (depth == TF_MAX_DEPTH)
        return refuse(input, "is nested deeper than the limit of 128 levels");

    tf_builder items = {.arena = input->arena};
    for (size_t i = 0; i < count && !input->problem; i++) {
        const tf_value *key = type == TF_MAP ? read_value(input, depth + 1) : &tf_null;
        if (type == TF_MAP && (!tf_text(key) || !tf_utf8_is_valid(key->text, key->length)))
            return refuse(input, "holds a map key that is not text");
        if (type == TF_MAP && strlen(key->text) != key->length)
            return refuse(input, "holds a map key with a NUL character");
        tf_put(&items, key->text, read_value(input, depth + 1));
    }
    const tf_value *value = tf_build(&items, type);
    return value ? value : refuse(input, "holds a map with the same key twice");
}

const tf_value *tf_msgpack_parse(const char **problem, tf_arena *arena, const char *bytes,
                                 size_t length) {
    reader input = {.arena = arena, .bytes = bytes, .length = length};
    if (!msgpack_zone_init(&input.zone, 64)) tf_must(NULL);
    const tf_value *value = read_value(&input, 0);
    msgpack_zone_destroy(&input.zone);
    if (input.at != length) refuse(&input, not_msgpack);
    *problem = input.problem;
    return input.problem ? NULL : value;
}

static void write_text(msgpack_packer *output, const char *text, size_t length) {
    msgpack_pack_str(output, length);
    msgpack_pack_str_body(output, text, length);
}

static void write_value(msgpack_packer *output, const tf_value *value) {
    int64_t integer;
    if (tf_is_null(value)) {
        msgpack_pack_nil(output);
    } else if (tf_is_unknown(value)) {
        msgpack_pack_ext(output, 1, 0);
        msgpack_pack_ext_body(output, "", 1);
    } else if (value->type == TF_BOOL) {
        (value->truth ? msgpack_pack_true : msgpack_pack_false)(output);
    } else if (value->from_double) {
        msgpack_pack_double(output, strtod(value->text, NULL));
    } else if (tf_as_integer(&integer, value)) {
        msgpack_pack_int64(output, integer);
    } else if (value->type == TF_NUMBER || value->type == TF_STRING) {
        write_text(output, value->text, value->length);
    } else {
        (value->type == TF_MAP ? msgpack_pack_map : msgpack_pack_array)(output, value->count);
        for (size_t i = 0; i < value->count; i++) {
            const tf_item *item = &value->items[i];
            if (value->type == TF_MAP) write_text(output, item->key, strlen(item->key));
            write_value(output, item->value);
        }
    }
}

static int append(void *buffer, const char *bytes, size_t length) {
    return tf_buffer_append(buffer, bytes, length) ? 0 : -1;
}

char *tf_msgpack_print(size_t *length, tf_arena *arena, const tf_value *value) {
    tf_buffer bytes = {.limit = SIZE_MAX / 2};
    msgpack_packer output;
    msgpack_packer_init(&output, &bytes, append);
    write_value(&output, value);
    *length = bytes.length;
    return tf_buffer_finish(&bytes, arena);
}
