/* Routes a request to its handler. Every failure becomes a diagnostic under status OK, because
 * Pulumi's bridge reads a gRPC error as an empty reply: "deleted", or "done". */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "tfplugin6/clock.h"
#include "tfplugin6/log.h"

static void handle_configure(void *reply, tf_rpc *rpc, const void *message) {
    (void)reply;
    const Wire__ConfigureRequest *request = message;
    const tf_value *config =
        tf_decode_with_defaults(&rpc->call, &rpc->provider->schema, request->config);
    if (!config || !rpc->provider->configure) return;
    rpc->call.provider_data = NULL;
    tf_callback_result(&rpc->call, "the provider", "configure",
                       rpc->provider->configure(&rpc->call, config, request->client_version));
    tf_configuration *added = tf_must(calloc(1, sizeof *added));
    added->provider_data = rpc->call.provider_data;
    added->previous = atomic_exchange(&rpc->plugin->latest, added);
}

typedef struct {
    const char *name;
    const ProtobufCMessageDescriptor *request, *reply;
    tf_handler *handle; /* NULL when an empty reply is the answer. */
} method;

#define METHOD(name, request, reply, handler) \
    { name, &wire__##request##__descriptor, &wire__##reply##__descriptor, handler }

static const method methods[] = {
    METHOD("GetMetadata", empty, metadata_reply, tf_handle_metadata),
    METHOD("GetProviderSchema", empty, schema_reply, tf_handle_schema),
    METHOD("GetResourceIdentitySchemas", empty, identity_schemas_reply, tf_handle_identity_schemas),
    METHOD("GetFunctions", empty, functions_reply, tf_handle_functions),
    METHOD("ValidateProviderConfig", validate_provider_request, validate_provider_reply,
           tf_handle_validate_provider),
    METHOD("ValidateResourceConfig", validate_resource_request, diagnostics_reply,
           tf_handle_validate_resource),
    METHOD("ValidateDataResourceConfig", typed_config, diagnostics_reply,
           tf_handle_validate_data_source),
    METHOD("ValidateEphemeralResourceConfig", typed_config, diagnostics_reply,
           tf_handle_validate_ephemeral),
    METHOD("ValidateListResourceConfig", typed_config, diagnostics_reply, tf_handle_validate_list),
    METHOD("ConfigureProvider", configure_request, diagnostics_reply, handle_configure),
    METHOD("UpgradeResourceState", upgrade_request, state_reply, tf_handle_upgrade),
    METHOD("UpgradeResourceIdentity", upgrade_request, upgrade_identity_reply,
           tf_handle_upgrade_identity),
    METHOD("MoveResourceState", move_request, move_reply, tf_handle_move),
    METHOD("ReadResource", read_request, read_reply, tf_handle_read),
    METHOD("ImportResourceState", import_request, import_reply, tf_handle_import),
    METHOD("PlanResourceChange", plan_request, plan_reply, tf_handle_plan),
    METHOD("ApplyResourceChange", apply_request, apply_reply, tf_handle_apply),
    METHOD("ListResource", list_request, list_event, tf_handle_list),
    METHOD("ReadDataSource", typed_config, state_reply, tf_handle_read_data_source),
    METHOD("OpenEphemeralResource", typed_config, open_reply, tf_handle_open_ephemeral),
    METHOD("RenewEphemeralResource", empty, diagnostics_reply, NULL),
    METHOD("CloseEphemeralResource", empty, diagnostics_reply, NULL),
    METHOD("CallFunction", call_request, call_reply, tf_handle_call_function),
    /* The server acts on this one as it arrives. */
    METHOD("StopProvider", empty, empty, NULL),
};

const void *tf_find_method(const char *path, size_t length) {
    static const char service[] = "/tfplugin6.Provider/";
    const size_t skipped = sizeof service - 1;
    if (length < skipped || memcmp(path, service, skipped) != 0) return NULL;
    for (size_t i = 0; i < TF_COUNT(methods); i++)
        if (strlen(methods[i].name) == length - skipped &&
            memcmp(methods[i].name, path + skipped, length - skipped) == 0)
            return &methods[i];
    return NULL;
}

static void *allocate(void *arena, size_t size) { return tf_alloc(arena, size, 1); }
static void leave_to_arena(void *arena, void *memory) { (void)arena, (void)memory; }

void tf_dispatch(void *context, const void *found, const void *bytes, size_t length,
                 tf_stream *stream) {
    const method *called = found;
    tf_arena *arena = tf_arena_new();
    tf_plugin *plugin = context;
    const tf_configuration *latest = atomic_load(&plugin->latest);
    tf_rpc rpc = {.call = {.arena = arena, .provider_data = latest ? latest->provider_data : NULL},
                  .plugin = plugin,
                  .provider = plugin->provider,
                  .stream = stream,
                  .has_reply = true};
    tf_millis started = tf_now();
    void *reply = tf_message_new(arena, called->reply);
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    const void *request =
        bytes ? protobuf_c_message_unpack(called->request, &allocator, length, bytes) : NULL;

    if (!bytes)
        tf_error(&rpc.call, NULL, "Message too large",
                 "The %s request is %zu bytes, over the limit of 256 MiB.", called->name, length);
    else if (!request)
        tf_error(&rpc.call, NULL, "Unreadable request", "The %s request is not valid protobuf.",
                 called->name);
    else if (called->handle)
        called->handle(reply, &rpc, request);

    tf_log(TF_LOG_TRACE, "%s %s in %lld ms", called->name, rpc.call.failed ? "failed" : "answered",
           (long long)(tf_now() - started));
    if (rpc.has_reply || rpc.call.diagnostics) {
        tf_attach_diagnostics(reply, &rpc.call);
        tf_message_send(rpc.stream, rpc.call.arena, reply);
    }
    tf_arena_free(arena);
}
