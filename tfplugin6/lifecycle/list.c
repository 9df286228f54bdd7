#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "tfplugin6/clock.h"
#include "tfplugin6/text.h"

struct tf_listing {
    tf_rpc *rpc;
    const tf_resource *resource;
    const Wire__ListRequest *request;
    int64_t sent;
};

bool tf_listing_add(tf_listing *listing, const char *display_name, const tf_value *state) {
    tf_rpc scratch = {.call = {.arena = tf_arena_new(),
                               .type_data = listing->resource->data,
                               .provider_data = listing->rpc->call.provider_data},
                      .stream = listing->rpc->stream};
    tf_call *call = &scratch.call;
    Wire__ListEvent *event = TF_MESSAGE(call->arena, list_event);
    event->display_name = tf_text_for_display(call->arena, display_name);
    event->identity = tf_encode_identity(call, listing->resource, state);
    if (listing->request->include_state)
        event->state = tf_encode(call, &listing->resource->schema, state);
    tf_attach_diagnostics(event, call);
    bool delivered = tf_message_send(scratch.stream, scratch.call.arena, event);
    tf_arena_free(call->arena);
    return delivered && !call->failed && ++listing->sent != listing->request->limit &&
           !tf_stopped();
}

void tf_handle_list(void *reply, tf_rpc *rpc, const void *message) {
    (void)reply;
    const Wire__ListRequest *request = message;
    rpc->has_reply = false;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    const tf_value *config =
        tf_decode_with_defaults(&rpc->call, &resource->list_schema, request->config);
    tf_listing listing = {rpc, resource, request, 0};
    if (!resource->list)
        tf_error(&rpc->call, NULL, "Cannot list", "%s does not support listing.", resource->name);
    else if (config)
        TF_INVOKE(&rpc->call, resource, list, &rpc->call, &listing, config);
}
