/* The calls that bring state in: from storage, from another provider, or from the real object. */
#include <inttypes.h>
#include <string.h>

#include "lifecycle/constraints.h"
#include "lifecycle/defaults.h"
#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "tfplugin6/text.h"

/* The stored JSON, with no schema applied. Returns NULL after reporting why there is none. */
static const tf_value *parse_stored(tf_call *call, const tf_schema *schema, int64_t version,
                                    const Wire__Stored *stored) {
    if (version > schema->version)
        tf_error(call, NULL, "State is from a newer provider",
                 "It has format version %" PRId64 ", and this provider reads up to %" PRId64
                 ". Upgrade the provider.",
                 version, schema->version);
    else if (!stored || !stored->json.len)
        tf_error(call, NULL, "State is too old",
                 "It is not stored as JSON, so it predates Terraform 0.12. Import the object.");
    else
        return tf_parse_value(call, &(Wire__Value){.json = stored->json});
    return NULL;
}

/* `state` is in today's shape, or NULL after a failure. */
static const tf_value *open_state(tf_call *call, const tf_resource *resource, int64_t version,
                                  const tf_value *state) {
    tf_attribute type = tf_schema_type(&resource->schema);
    if (state) state = tf_conform_input(call, &type, state);
    if (state && tf_is_present(state) && resource->upgrade)
        TF_INVOKE(call, resource, upgrade, &state, call, version);
    return call->failed ? NULL : state;
}

static const tf_value *upgrade(tf_call *call, const tf_resource *resource, int64_t version,
                               const Wire__Stored *stored) {
    const tf_value *state = parse_stored(call, &resource->schema, version, stored);
    bool is_older = version < resource->schema.version;
    if (state && tf_is_present(state) && is_older && resource->upgrade_raw &&
        !TF_INVOKE(call, resource, upgrade_raw, &state, call, version))
        return NULL;
    return open_state(call, resource, version, state);
}

void tf_handle_upgrade(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__StateReply *reply = message;
    const Wire__UpgradeRequest *request = request_message;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    const tf_value *state = upgrade(&rpc->call, resource, request->version, request->stored);
    if (state) reply->state = tf_encode(&rpc->call, &resource->schema, state);
}

void tf_handle_upgrade_identity(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__UpgradeIdentityReply *reply = message;
    const Wire__UpgradeRequest *request = request_message;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    const tf_value *identity =
        parse_stored(&rpc->call, &resource->identity, request->version, request->stored);
    tf_attribute type = tf_schema_type(&resource->identity);
    if (identity) identity = tf_conform_input(&rpc->call, &type, identity);
    if (!identity) return;
    reply->identity = TF_MESSAGE(rpc->call.arena, identity);
    reply->identity->data = tf_encode(&rpc->call, &resource->identity, identity);
}

/* The host differs between Terraform's registry and OpenTofu's. */
static const char *without_host(const char *address) {
    const char *slash = strchr(address, '/');
    return slash ? slash + 1 : address;
}

static bool is_related(const tf_provider *provider, const char *address) {
    const char *source = without_host(address), *own = without_host(provider->address);
    /* OpenTofu 1.11 sends only the last part of the address. */
    return tf_text_equal(source, provider->successor_of) || tf_text_equal(source, own) ||
           tf_text_equal(address, without_host(own));
}

static const tf_value *convert(tf_call *call, const tf_resource *resource,
                               const Wire__MoveRequest *request) {
    /* The version is the other type's, so only `move` can judge it. */
    const tf_value *state = parse_stored(call, &resource->schema, 0, request->source_state);
    if (state && !TF_INVOKE(call, resource, move, &state, call, request->source_type_name,
                            request->source_version))
        return NULL;
    return open_state(call, resource, resource->schema.version, state);
}

void tf_handle_move(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__MoveReply *reply = message;
    const Wire__MoveRequest *request = request_message;
    tf_call *call = &rpc->call;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    bool related = is_related(rpc->provider, request->source_provider);
    bool is_same_type = tf_text_equal(request->source_type_name, resource->name);
    if (!related || (!is_same_type && !resource->move)) {
        tf_error(call, NULL, "Cannot move this resource",
                 "A %s of %s cannot become a %s. Use a removed block and an import block.",
                 request->source_type_name, request->source_provider, resource->name);
        return;
    }
    tf_decode_private(call, request->private_state);
    const tf_value *state =
        is_same_type ? upgrade(call, resource, request->source_version, request->source_state)
                     : convert(call, resource, request);
    if (!state) return;
    reply->private_state = tf_encode_private(call, request->private_state);
    reply->state = tf_encode(call, &resource->schema, state);
    if (reply->state) reply->identity = tf_encode_identity(call, resource, state);
}

void tf_handle_read(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__ReadReply *reply = message;
    const Wire__ReadRequest *request = request_message;
    tf_call *call = &rpc->call;
    reply->state = request->state;
    reply->private_state = request->private_state;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    const tf_value *state = resource ? tf_decode(call, &resource->schema, request->state) : NULL;
    if (!state || tf_is_null(state)) return;
    tf_decode_private(call, request->private_state);
    const tf_value *stored = state;
    if (!TF_INVOKE(call, resource, read, &state, call)) return;
    reply->private_state = tf_encode_private(call, request->private_state);
    Wire__Value *encoded = tf_encode_read(call, &resource->schema, stored, state);
    if (!encoded) return;
    reply->state = encoded;
    reply->identity = tf_encode_identity(call, resource, state);
}

void tf_handle_import(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__ImportReply *reply = message;
    const Wire__ImportRequest *request = request_message;
    tf_call *call = &rpc->call;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    const char *id = tf_copy_bytes(call->arena, request->id.data, request->id.len);
    const tf_value *state = &tf_null;
    const tf_value *identity =
        tf_decode(call, &resource->identity, request->identity ? request->identity->data : NULL);
    tf_attribute identity_type = tf_schema_type(&resource->identity);
    const ProtobufCBinaryData nothing_private = {0};
    tf_decode_private(call, nothing_private);
    if (!resource->import)
        tf_error(call, NULL, "Cannot import", "%s does not support import.", resource->name);
    else if (strlen(id) != request->id.len)
        tf_error(call, NULL, "Invalid import ID", "The ID holds a NUL character.");
    else if (identity && tf_check_argument(call, &identity_type, NULL, identity))
        TF_INVOKE(call, resource, import, &state, call, *id || tf_is_null(identity) ? id : NULL,
                  tf_with_defaults(call, &identity_type, identity));
    if (call->failed) return;

    Wire__Imported *imported = TF_MESSAGE(call->arena, imported);
    imported->type_name = request->type_name;
    imported->state = tf_encode(call, &resource->schema, state);
    if (!imported->state) return;
    imported->private_state = tf_encode_private(call, nothing_private);
    imported->identity = tf_encode_identity(call, resource, state);
    reply->imported = TF_NEW(call->arena, Wire__Imported *, 1);
    reply->imported[reply->n_imported++] = imported;
}
