#include "lifecycle/rpc.h"

#include <string.h>

#include "lifecycle/defaults.h"
#include "lifecycle/mistakes.h"
#include "lifecycle/result.h"
#include "tfplugin6/json.h"
#include "value/codec.h"

static void *no_such_type(tf_rpc *rpc, const char *name) {
    tf_error(&rpc->call, NULL, "Unknown type", "This provider has no type named \"%s\".", name);
    return NULL;
}

const tf_resource *tf_find_resource(tf_rpc *rpc, const char *name) {
    for (const tf_resource *each = rpc->provider->resources; each && each->name; each++) {
        if (strcmp(each->name, name) != 0) continue;
        rpc->call.type_data = each->data;
        return each;
    }
    return no_such_type(rpc, name);
}

const tf_source *tf_find_source(tf_rpc *rpc, const tf_source *sources, const char *name) {
    for (const tf_source *each = sources; each && each->name; each++) {
        if (strcmp(each->name, name) != 0) continue;
        rpc->call.type_data = each->data;
        return each;
    }
    return no_such_type(rpc, name);
}

tf_attribute tf_schema_type(const tf_schema *schema) {
    return (tf_attribute){.type = TF_OBJECT, .attributes = schema->attributes};
}

const tf_value *tf_parse_value(tf_call *call, const Wire__Value *encoded) {
    if (!encoded || (!encoded->msgpack.len && !encoded->json.len)) return &tf_null;
    const char *problem;
    const ProtobufCBinaryData *bytes = encoded->msgpack.len ? &encoded->msgpack : &encoded->json;
    const tf_value *value = (encoded->msgpack.len ? tf_msgpack_parse : tf_json_parse)(
        &problem, call->arena, (const char *)bytes->data, bytes->len);
    if (!value) tf_error(call, NULL, "Unreadable value", "The configuration or state %s.", problem);
    return value;
}

const tf_value *tf_conform_input(tf_call *call, const tf_attribute *type, const tf_value *value) {
    const char *problem;
    value = tf_conform(&problem, call->arena, type, value);
    if (!value)
        tf_error(call, NULL, "Unreadable value", "In the configuration or state, %s.", problem);
    return value;
}

const tf_value *tf_decode_as(tf_call *call, const tf_attribute *type, const Wire__Value *encoded) {
    const tf_value *value = tf_parse_value(call, encoded);
    return value ? tf_conform_input(call, type, value) : NULL;
}

const tf_value *tf_decode(tf_call *call, const tf_schema *schema, const Wire__Value *encoded) {
    tf_attribute type = tf_schema_type(schema);
    return tf_decode_as(call, &type, encoded);
}

const tf_value *tf_decode_with_defaults(tf_call *call, const tf_schema *schema,
                                        const Wire__Value *encoded) {
    tf_attribute type = tf_schema_type(schema);
    const tf_value *config = tf_decode_as(call, &type, encoded);
    return config ? tf_with_defaults(call, &type, config) : NULL;
}

Wire__Value *tf_encode_as(tf_call *call, const tf_attribute *type, const tf_value *value) {
    value = tf_conform_answer(call, type, value);
    if (!value) return NULL;
    Wire__Value *encoded = TF_MESSAGE(call->arena, value);
    encoded->msgpack.data = (uint8_t *)tf_msgpack_print(&encoded->msgpack.len, call->arena, value);
    return encoded;
}

Wire__Value *tf_encode(tf_call *call, const tf_schema *schema, const tf_value *value) {
    for (const tf_attribute *each = schema->attributes; each && each->name; each++)
        if (each->flags & TF_WRITE_ONLY && value && value->type == TF_MAP)
            value = tf_with(call->arena, value, each->name, &tf_null);
    tf_attribute type = tf_schema_type(schema);
    return tf_encode_as(call, &type, value);
}

Wire__Value *tf_encode_read(tf_call *call, const tf_schema *schema, const tf_value *earlier,
                            const tf_value *result) {
    tf_attribute type = tf_schema_type(schema);
    result = tf_conform_answer(call, &type, result);
    return result ? tf_encode(call, schema, tf_keep_equivalents(call, &type, earlier, result))
                  : NULL;
}

Wire__Identity *tf_encode_identity(tf_call *call, const tf_resource *resource,
                                   const tf_value *state) {
    if (!resource->identify || !tf_is_present(state)) return NULL;
    const tf_value *value = resource->identify(call, state);
    if (!value || !tf_is_present(value)) return NULL;
    Wire__Identity *identity = TF_MESSAGE(call->arena, identity);
    identity->data = tf_encode(call, &resource->identity, value);
    return identity;
}
