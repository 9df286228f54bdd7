#include "lifecycle/mistakes.h"
#include "lifecycle/result.h"
#include "lifecycle/rpc.h"
#include "value/codec.h"

/* The object exists whatever is wrong with the answer, so all that fits the schema is kept. NULL if
 * the answer is no object at all. */
static const tf_value *without_bad_values(tf_arena *arena, const tf_schema *schema,
                                          const tf_value *state) {
    if (!state || state->type != TF_MAP) return NULL;
    tf_builder kept = {.arena = arena};
    for (const tf_attribute *each = schema->attributes; each && each->name; each++) {
        const char *problem;
        const tf_value *value = tf_conform(&problem, arena, each, tf_get(state, each->name));
        tf_put(&kept, each->name, value ? value : &tf_null);
    }
    return tf_build(&kept, TF_MAP);
}

void tf_handle_apply(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__ApplyReply *reply = message;
    const Wire__ApplyRequest *request = request_message;
    tf_call *call = &rpc->call;
    reply->state = request->prior;
    reply->private_state = request->private_state;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    const tf_schema *schema = &resource->schema;
    tf_change change = {.replace = &tf_empty_map};
    if (!(change.prior = tf_decode(call, schema, request->prior)) ||
        !(change.config = tf_decode(call, schema, request->config)) ||
        !(change.planned = tf_decode(call, schema, request->planned)))
        return;

    tf_decode_private(call, request->private_state);
    const tf_value *state = change.prior;
    if (tf_is_null(change.planned)) {
        if (TF_INVOKE(call, resource, destroy, &state, call)) state = &tf_null;
    } else if (tf_is_null(change.prior)) {
        TF_INVOKE(call, resource, create, &state, call, &change);
    } else {
        TF_INVOKE(call, resource, update, &state, call, &change);
    }
    reply->private_state = tf_encode_private(call, request->private_state);

    tf_attribute type = tf_schema_type(schema);
    const tf_value *conformed = tf_conform_answer(call, &type, state);
    state = conformed ? conformed : without_bad_values(call->arena, schema, state);
    if (!state) return;
    state = tf_keep_equivalents(call, &type, change.planned, state);
    if (!call->failed) tf_check_against_plan(call, schema, change.planned, state);
    state = tf_unknowns_as_null(call->arena, state);
    reply->state = tf_encode(call, schema, state);
    reply->identity = tf_encode_identity(call, resource, state);
}
