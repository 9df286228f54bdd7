#include "lifecycle/plan.h"

#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"

static bool takes_default(const tf_attribute *attribute, const tf_change *change) {
    return attribute->default_value &&
           (tf_is_null(change->prior) || !(attribute->flags & TF_DEFAULT_ON_CREATE));
}

static const tf_value *default_of(tf_call *call, const tf_attribute *attribute) {
    const tf_value *value = tf_conform_answer(call, attribute, attribute->default_value);
    return value ? value : &tf_null;
}

/* Runs before anything is marked unknown, or an equivalent value would plan endless updates. */
static const tf_value *configured_or_default(tf_call *call, const tf_attribute *attribute,
                                             const tf_change *change) {
    const tf_value *prior = tf_get(change->prior, attribute->name);
    const tf_value *configured = tf_get(change->config, attribute->name);
    if (attribute->flags & TF_WRITE_ONLY) return &tf_null;
    if (tf_is_null(configured))
        return takes_default(attribute, change) ? default_of(call, attribute)
                                                : tf_get(change->planned, attribute->name);
    bool comparable = !tf_is_null(prior) && tf_is_wholly_known(configured);
    if (comparable && attribute->equivalent && !tf_equal(prior, configured) &&
        attribute->equivalent(call, attribute, prior, configured))
        return prior;
    return configured;
}

static void mark_unknowns(tf_call *call, const tf_attribute *attributes, tf_change *change) {
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        if (!(each->flags & TF_COMPUTED) || takes_default(each, change)) continue;
        if (!tf_is_null(tf_get(change->config, each->name))) continue;
        bool keeps = !tf_is_null(change->prior) &&
                     each->flags & (TF_USE_STATE_FOR_UNKNOWN | TF_DEFAULT_ON_CREATE);
        change->planned = tf_with(call->arena, change->planned, each->name,
                                  keeps ? tf_get(change->prior, each->name) : &tf_unknown);
    }
}

static bool is_unchanged(const tf_change *change, const char *name) {
    return tf_equal(tf_get(change->prior, name), tf_get(change->planned, name));
}

static void run_modifiers(tf_call *call, const tf_attribute *attributes, tf_change *change) {
    for (const tf_attribute *each = attributes; each && each->name; each++)
        change->planned = tf_with(call->arena, change->planned, each->name,
                                  configured_or_default(call, each, change));
    if (tf_equal(change->planned, change->prior)) return;
    mark_unknowns(call, attributes, change);
    if (tf_is_null(change->prior)) return;
    for (const tf_attribute *each = attributes; each && each->name; each++)
        if (each->flags & TF_REQUIRES_REPLACE && !is_unchanged(change, each->name))
            change->replace = tf_with(call->arena, change->replace, each->name, &tf_true);
}

void tf_plan(tf_call *call, const tf_resource *resource, tf_change *change) {
    const tf_attribute *attributes = resource->schema.attributes;
    change->replace = &tf_empty_map;
    if (!tf_is_null(change->planned)) run_modifiers(call, attributes, change);
    if (resource->plan) TF_INVOKE(call, resource, plan, call, change);
    tf_attribute type = tf_schema_type(&resource->schema);
    const tf_value *planned = tf_conform_answer(call, &type, change->planned);
    change->planned = planned ? planned : change->prior;
    if (tf_is_null(change->planned)) return;
    /* Pulumi sees a change in a number that comes back in another form. */
    for (const tf_attribute *each = attributes; each && each->name; each++)
        if (is_unchanged(change, each->name))
            change->planned = tf_with(call->arena, change->planned, each->name,
                                      tf_get(change->prior, each->name));
}

static void check_update_is_possible(tf_call *call, const tf_resource *resource,
                                     const tf_change *change) {
    bool in_place = !tf_is_null(change->prior) && !tf_is_null(change->planned) &&
                    !tf_equal(change->prior, change->planned) && !tf_change_replaces(change);
    if (in_place && !resource->update) tf_missing_callback(call, resource->name, "update");
}

bool tf_change_replaces(const tf_change *change) {
    for (size_t i = 0; i < change->replace->count; i++)
        if (change->replace->items[i].value->truth) return true;
    return false;
}

void tf_handle_plan(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__PlanReply *reply = message;
    const Wire__PlanRequest *request = request_message;
    tf_call *call = &rpc->call;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    tf_change change;
    if (!(change.prior = tf_decode(call, &resource->schema, request->prior)) ||
        !(change.config = tf_decode(call, &resource->schema, request->config)) ||
        !(change.planned = tf_decode(call, &resource->schema, request->proposed)))
        return;

    tf_decode_private(call, request->private_state);
    tf_plan(call, resource, &change);
    check_update_is_possible(call, resource, &change);
    reply->planned = tf_encode(call, &resource->schema, change.planned);
    reply->private_state = tf_encode_private(call, request->private_state);
    /* The second plan of a replacement brings the old object's identity with a null prior. */
    if (!tf_is_null(change.prior) && !tf_is_null(change.planned))
        reply->identity = request->identity;
    reply->requires_replace = TF_NEW(call->arena, Wire__Path *, change.replace->count);
    for (size_t i = 0; i < change.replace->count; i++)
        if (change.replace->items[i].value->truth)
            reply->requires_replace[reply->n_requires_replace++] =
                tf_encode_path(call->arena, TF_AT(change.replace->items[i].key));
}
