#include "lifecycle/plan.h"

#include "lifecycle/defaults.h"
#include "lifecycle/items.h"
#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "value/codec.h"

/* Computed values stay as they were until something else is seen to change. Otherwise an equivalent
 * value would plan endless updates. */
typedef enum { KEEP_COMPUTED, MARK_COMPUTED } pass;

static bool is_planned_apart(const tf_attribute *attribute) {
    return attribute->flags & TF_COMPUTED || attribute->equivalent;
}

static const tf_value *plan_value(tf_call *call, const tf_attribute *type, const tf_value *prior,
                                  const tf_value *config, pass doing);

/* `prior` is the object that has the attribute, and is null if that is new. `proposed` is what the
 * attribute keeps if nothing changes. */
static const tf_value *plan_unset(tf_call *call, const tf_attribute *attribute,
                                  const tf_value *prior, const tf_value *proposed, pass doing) {
    bool is_new = tf_is_null(prior);
    if (attribute->default_value && (is_new || !(attribute->flags & TF_DEFAULT_ON_CREATE)))
        return plan_value(call, attribute, tf_get(prior, attribute->name),
                          tf_with_defaults(call, attribute, &tf_null), doing);
    if (!(attribute->flags & TF_COMPUTED)) return &tf_null;
    if (doing == KEEP_COMPUTED) return proposed;
    bool keeps = !is_new && attribute->flags & (TF_USE_STATE_FOR_UNKNOWN | TF_DEFAULT_ON_CREATE);
    return keeps ? tf_get(prior, attribute->name) : &tf_unknown;
}

static const tf_value *plan_object(tf_call *call, const tf_attribute *attributes,
                                   const tf_change *object, pass doing) {
    const tf_value *planned = tf_is_null(object->config) ? object->planned : object->config;
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const tf_value *value = tf_get(object->config, each->name);
        if (each->flags & TF_WRITE_ONLY)
            value = &tf_null;
        else if (tf_is_null(value))
            value =
                plan_unset(call, each, object->prior, tf_get(object->planned, each->name), doing);
        else
            value = plan_value(call, each, tf_get(object->prior, each->name), value, doing);
        planned = tf_with(call->arena, planned, each->name, value);
    }
    return planned;
}

static bool plans_no_change(tf_call *call, const tf_attribute *item, const tf_value *prior,
                            const tf_value *config) {
    return tf_equal(prior, plan_value(call, item, prior, config, KEEP_COMPUTED));
}

static const tf_value *plan_value(tf_call *call, const tf_attribute *type, const tf_value *prior,
                                  const tf_value *config, pass doing) {
    if (!tf_is_present(config)) return config;
    bool is_comparable = tf_is_present(prior) && tf_is_wholly_known(config);
    if (is_comparable && type->equivalent && !tf_equal(prior, config) &&
        type->equivalent(call, type, prior, config))
        return prior;
    if (!tf_holds_attribute(type, is_planned_apart)) return config;
    if (type->type == TF_OBJECT)
        return plan_object(call, type->attributes, &(tf_change){prior, config, .planned = prior},
                           doing);
    const tf_value **before = tf_pair_items(call, type, prior, config, plans_no_change);
    tf_attribute item = tf_element_type(type);
    tf_builder items = {.arena = call->arena};
    for (size_t i = 0; i < config->count; i++)
        tf_put(&items, config->items[i].key,
               plan_value(call, &item, before[i], config->items[i].value, doing));
    return tf_build(&items, config->type);
}

static bool requires_replace(const tf_attribute *attribute) {
    return attribute->flags & TF_REQUIRES_REPLACE;
}

static bool forces_replacement(const tf_attribute *type, const tf_value *prior,
                               const tf_value *planned);

static bool item_forces_replacement(const tf_attribute *type, const tf_value *prior,
                                    const tf_value *planned, size_t index) {
    tf_attribute item = tf_element_type(type);
    const tf_value *value = planned->items[index].value;
    if (type->type != TF_SET)
        return forces_replacement(&item, tf_item_beside(prior, planned, index), value);
    for (size_t i = 0; i < prior->count; i++)
        if (!forces_replacement(&item, prior->items[i].value, value)) return false;
    return forces_replacement(&item, &tf_null, value);
}

/* As in terraform-plugin-framework, the members of an object that is removed are not looked at. */
static bool forces_replacement(const tf_attribute *type, const tf_value *prior,
                               const tf_value *planned) {
    if (requires_replace(type)) return !tf_equal(prior, planned);
    if (!tf_holds_attribute(type, requires_replace) || tf_is_null(planned)) return false;
    /* The CLI would refuse a replacement that only the apply finds. */
    if (tf_is_unknown(planned)) return true;
    if (type->type == TF_OBJECT) {
        for (const tf_attribute *each = type->attributes; each->name; each++)
            if (forces_replacement(each, tf_get(prior, each->name), tf_get(planned, each->name)))
                return true;
        return false;
    }
    for (size_t i = 0; i < planned->count; i++)
        if (item_forces_replacement(type, prior, planned, i)) return true;
    return false;
}

static bool is_unchanged(const tf_change *change, const char *name) {
    return tf_equal(tf_get(change->prior, name), tf_get(change->planned, name));
}

static void run_modifiers(tf_call *call, const tf_attribute *attributes, tf_change *change) {
    change->planned = plan_object(call, attributes, change, KEEP_COMPUTED);
    if (tf_equal(change->planned, change->prior)) return;
    change->planned = plan_object(call, attributes, change, MARK_COMPUTED);
    if (tf_is_null(change->prior)) return;
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const tf_value *planned = tf_get(change->planned, each->name);
        /* What is left to the provider says nothing of the members that users could set. */
        if (!requires_replace(each) && tf_is_unknown(planned) &&
            tf_is_null(tf_get(change->config, each->name)))
            continue;
        if (forces_replacement(each, tf_get(change->prior, each->name), planned))
            change->replace = tf_with(call->arena, change->replace, each->name, &tf_true);
    }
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
