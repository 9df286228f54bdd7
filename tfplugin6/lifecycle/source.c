/* Data sources and ephemeral resources. */
#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"

static Wire__Value *read_source(tf_rpc *rpc, const tf_source *sources,
                                const Wire__TypedConfig *request) {
    const tf_source *source = tf_find_source(rpc, sources, request->type_name);
    if (!source) return NULL;
    const tf_value *config = tf_decode_source_config(&rpc->call, source, request->config),
                   *state = config;
    if (!state || !TF_INVOKE(&rpc->call, source, read, &state, &rpc->call)) return NULL;
    return tf_encode_read(&rpc->call, &source->schema, config, state);
}

void tf_handle_read_data_source(void *reply, tf_rpc *rpc, const void *request) {
    ((Wire__StateReply *)reply)->state = read_source(rpc, rpc->provider->data_sources, request);
}

void tf_handle_open_ephemeral(void *reply, tf_rpc *rpc, const void *request) {
    ((Wire__OpenReply *)reply)->result =
        read_source(rpc, rpc->provider->ephemeral_resources, request);
}
