/* Offline checks of a configuration. What is unknown is passed over; the CLI asks again later. */
#include <string.h>

#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "tfplugin6/text.h"
#include "value/codec.h"

static bool check_one_of(tf_call *call, const tf_path *path, const char *const *allowed,
                         const char *text) {
    const char *choices = "";
    for (; *allowed; allowed++) {
        if (strcmp(*allowed, text) == 0) return true;
        choices = tf_text_list_add(call->arena, choices, *allowed);
    }
    return tf_error(call, path, "Invalid value", "%s is \"%s\". It must be one of: %s.",
                    tf_path_text(call->arena, path), text, choices);
}

static bool check(tf_call *call, const tf_attribute *type, const tf_path *path,
                  const tf_value *value, bool in_set);

static const char *name_of(tf_call *call, const tf_attribute *type, const tf_path *path,
                           bool in_set) {
    const char *place = tf_path_text(call->arena, path);
    return in_set && type->name ? tf_format(call->arena, "%s in %s", type->name, place) : place;
}

/* A diagnostic's path cannot lead into a set, so inside one it stays the set's own path. */
static bool check_children(tf_call *call, const tf_attribute *type, const tf_path *path,
                           const tf_value *value, bool in_set) {
    bool valid = true;
    if (type->type == TF_OBJECT) {
        for (const tf_attribute *each = type->attributes; each && each->name; each++) {
            tf_path step = {.parent = path, .name = each->name};
            valid &= check(call, each, in_set ? path : &step, tf_get(value, each->name), in_set);
        }
        return valid;
    }
    tf_attribute element = tf_element_type(type);
    /* In a map, a null means "no such entry". In a list or a set it has no meaning. */
    element.flags = type->type == TF_MAP ? 0 : TF_REQUIRED;
    in_set |= type->type == TF_SET;
    for (size_t i = 0; i < value->count; i++) {
        tf_path step = {.parent = path, .key = value->items[i].key, .index = i};
        valid &= check(call, &element, in_set ? path : &step, value->items[i].value, in_set);
    }
    return valid;
}

static bool check_value(tf_call *call, const tf_attribute *type, const tf_path *path,
                        const tf_value *value, bool in_set) {
    if (tf_is_null(value) && type->flags & TF_REQUIRED)
        return tf_error(call, path, "Missing value", "%s is required, and must not %s null.",
                        tf_path_text(call->arena, path), in_set ? "hold" : "be");
    if (tf_is_null(value)) return true;
    if (type->flags & TF_COMPUTED && !(type->flags & TF_OPTIONAL))
        return tf_error(call, path, "Read-only attribute",
                        "%s is set by the provider, and cannot be configured. Remove it.",
                        name_of(call, type, path, in_set));
    if (tf_is_unknown(value)) return true;
    if (type->deprecated)
        tf_warning(call, path, "Deprecated attribute", "%s is deprecated. %s",
                   name_of(call, type, path, in_set), type->deprecated);
    if (value->type == TF_STRING && strlen(value->text) != value->length)
        return tf_error(call, path, "Invalid text",
                        "%s holds a NUL character, which cannot be carried. Remove it.",
                        tf_path_text(call->arena, path));
    if (type->one_of && !value->text)
        return tf_error(call, path, "Provider bug",
                        "%s has one_of, which is only for a string or a number.",
                        name_of(call, type, path, in_set));
    if (type->one_of && !check_one_of(call, path, type->one_of, value->text)) return false;
    if (!check_children(call, type, path, value, in_set)) return false;
    if (!type->validate || type->validate(call, path, value)) return true;
    return tf_callback_result(call, name_of(call, type, path, in_set), "validate", false);
}

static bool quotes(const char *message, const tf_value *value) {
    for (size_t i = 0; i < value->count; i++)
        if (quotes(message, value->items[i].value)) return true;
    return value->length && strstr(message, value->text);
}

/* Any validator may quote its value, so a message that holds a part of a secret is withheld. */
static bool check(tf_call *call, const tf_attribute *type, const tf_path *path,
                  const tf_value *value, bool in_set) {
    tf_diagnostic **added = &call->diagnostics;
    while (*added) added = &(*added)->next;
    bool valid = check_value(call, type, path, value, in_set);
    if (!(type->flags & (TF_SENSITIVE | TF_WRITE_ONLY))) return valid;
    for (tf_diagnostic *each = *added; each; each = each->next)
        if (quotes(each->detail, value))
            each->detail = tf_format(
                call->arena, "%s is sensitive, so what is wrong with its value is not shown.",
                name_of(call, type, path, in_set));
    return valid;
}

/* Returns the configuration if it is valid, and otherwise NULL. */
static const tf_value *validate(tf_call *call, const char *owner, const tf_schema *schema,
                                const Wire__Value *encoded,
                                bool (*check_whole)(tf_call *, const tf_value *)) {
    const tf_value *config = tf_decode(call, schema, encoded);
    tf_attribute type = tf_schema_type(schema);
    if (!config || !check(call, &type, NULL, config, false)) return NULL;
    if (schema->deprecated)
        tf_warning(call, NULL, "Deprecated", "%s is deprecated. %s", owner, schema->deprecated);
    bool valid = !check_whole || check_whole(call, config);
    return tf_callback_result(call, owner, "validate", valid) ? config : NULL;
}

void tf_handle_validate_provider(void *reply, tf_rpc *rpc, const void *message) {
    (void)reply;
    const Wire__ValidateProviderRequest *request = message;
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
    return validate(call, source->name, &source->schema, encoded, source->validate);
}
