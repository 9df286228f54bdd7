/* The calls that check a configuration offline. */
#include "lifecycle/constraints.h"
#include "lifecycle/defaults.h"
#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"

/* Returns the configuration if it is valid, and otherwise NULL. */
static const tf_value *validate(tf_call *call, const char *owner, const tf_schema *schema,
                                const Wire__Value *encoded,
                                bool (*check_whole)(tf_call *, const tf_value *)) {
    const tf_value *config = tf_decode(call, schema, encoded);
    tf_attribute type = tf_schema_type(schema);
    if (!config || !tf_check_configuration(call, &type, config)) return NULL;
    if (schema->deprecated)
        tf_warning(call, NULL, "Deprecated", "%s is deprecated. %s", owner, schema->deprecated);
    bool valid = !check_whole || check_whole(call, config);
    return tf_callback_result(call, owner, "validate", valid) ? config : NULL;
}

void tf_handle_validate_provider(void *reply, tf_rpc *rpc, const void *message) {
    (void)reply;
    const Wire__ValidateProviderRequest *request = message;
    tf_report_unused_members(&rpc->call, rpc->provider);
    validate(&rpc->call, "The provider", &rpc->provider->schema, request->config, NULL);
}

void tf_handle_validate_resource(void *reply, tf_rpc *rpc, const void *message) {
    (void)reply;
    const Wire__ValidateResourceRequest *request = message;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (!resource) return;
    const tf_value *config = validate(&rpc->call, resource->name, &resource->schema,
                                      request->config, resource->validate);
    if (!config || (request->capabilities && request->capabilities->write_only_allowed)) return;
    for (const tf_attribute *each = resource->schema.attributes; each && each->name; each++)
        if (each->flags & TF_WRITE_ONLY && tf_is_present(tf_get(config, each->name)))
            tf_error(&rpc->call, TF_AT(each->name), "Write-only attribute not supported",
                     "%s is write-only, which needs Terraform or OpenTofu 1.11 or later.",
                     each->name);
}

void tf_handle_validate_list(void *reply, tf_rpc *rpc, const void *message) {
    (void)reply;
    const Wire__TypedConfig *request = message;
    const tf_resource *resource = tf_find_resource(rpc, request->type_name);
    if (resource)
        validate(&rpc->call, resource->name, &resource->list_schema, request->config, NULL);
}

static void validate_source(tf_rpc *rpc, const tf_source *sources,
                            const Wire__TypedConfig *request) {
    const tf_source *source = tf_find_source(rpc, sources, request->type_name);
    if (source)
        validate(&rpc->call, source->name, &source->schema, request->config, source->validate);
}

void tf_handle_validate_data_source(void *reply, tf_rpc *rpc, const void *request) {
    (void)reply;
    validate_source(rpc, rpc->provider->data_sources, request);
}

void tf_handle_validate_ephemeral(void *reply, tf_rpc *rpc, const void *request) {
    (void)reply;
    validate_source(rpc, rpc->provider->ephemeral_resources, request);
}

const tf_value *tf_decode_source_config(tf_call *call, const tf_source *source,
                                        const Wire__Value *encoded) {
    const tf_value *config =
        validate(call, source->name, &source->schema, encoded, source->validate);
    tf_attribute type = tf_schema_type(&source->schema);
    return config ? tf_with_defaults(call, &type, config) : NULL;
}
