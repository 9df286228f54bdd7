/* The calls that describe the provider. */
#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "value/codec.h"

/* How many entries a list has before the one whose name, its first member, is NULL. */
static size_t count_named(const void *list, size_t entry_size) {
    size_t count = 0;
    while (list && *(const char *const *)((const char *)list + count * entry_size)) count++;
    return count;
}
#define COUNT_NAMED(list) count_named((list), sizeof *(list))

static char *text_or_empty(const char *text) { return (char *)(text ? text : ""); }

static char *type_json(tf_arena *arena, const tf_attribute *attribute) {
    static const char *const names[] = {
        [TF_BOOL] = "bool", [TF_NUMBER] = "number", [TF_STRING] = "string", [TF_LIST] = "list",
        [TF_SET] = "set",   [TF_MAP] = "map",       [TF_OBJECT] = "object"};
    if (attribute->type < TF_LIST) return tf_format(arena, "\"%s\"", names[attribute->type]);
    if (attribute->type != TF_OBJECT) {
        tf_attribute item = tf_element_type(attribute);
        return tf_format(arena, "[\"%s\",%s]", names[attribute->type], type_json(arena, &item));
    }
    const char *members = "";
    for (const tf_attribute *each = attribute->attributes; each->name; each++)
        members = tf_format(arena, "%s%s\"%s\":%s", members, *members ? "," : "", each->name,
                            type_json(arena, each));
    return tf_format(arena, "[\"object\",{%s}]", members);
}

static Wire__Attribute **encode_attributes(size_t *count, tf_arena *arena,
                                           const tf_attribute *attributes) {
    static const Wire__Nested__Mode modes[] = {[TF_OBJECT] = WIRE__NESTED__MODE__SINGLE,
                                               [TF_LIST] = WIRE__NESTED__MODE__LIST,
                                               [TF_SET] = WIRE__NESTED__MODE__SET,
                                               [TF_MAP] = WIRE__NESTED__MODE__MAP};
    *count = COUNT_NAMED(attributes);
    Wire__Attribute **list = TF_NEW(arena, Wire__Attribute *, *count);
    for (size_t i = 0; i < *count; i++) {
        const tf_attribute *attribute = &attributes[i];
        Wire__Attribute *encoded = list[i] = TF_MESSAGE(arena, attribute);
        encoded->name = (char *)attribute->name;
        encoded->description = text_or_empty(attribute->description);
        encoded->markup = WIRE__MARKUP__MARKDOWN;
        encoded->required = (attribute->flags & TF_REQUIRED) != 0;
        encoded->optional = (attribute->flags & TF_OPTIONAL) != 0;
        encoded->computed = (attribute->flags & TF_COMPUTED) != 0;
        encoded->sensitive = (attribute->flags & TF_SENSITIVE) != 0;
        encoded->write_only = (attribute->flags & TF_WRITE_ONLY) != 0;
        encoded->deprecated = attribute->deprecated != NULL;
        encoded->deprecation_message = text_or_empty(attribute->deprecated);
        if (!attribute->attributes) {
            encoded->type = type_json(arena, attribute);
            continue;
        }
        Wire__Nested *nested = encoded->nested = TF_MESSAGE(arena, nested);
        nested->mode = modes[attribute->type];
        nested->attributes = encode_attributes(&nested->n_attributes, arena, attribute->attributes);
    }
    return list;
}

static Wire__NamedSchema *encode_schema(tf_call *call, const char *name, const tf_schema *schema) {
    Wire__NamedSchema *named = TF_MESSAGE(call->arena, named_schema);
    named->name = (char *)name;
    named->schema = TF_MESSAGE(call->arena, schema);
    named->schema->version = schema->version;
    Wire__Block *block = named->schema->block = TF_MESSAGE(call->arena, block);
    block->description = text_or_empty(schema->description);
    block->markup = WIRE__MARKUP__MARKDOWN;
    block->deprecated = schema->deprecated != NULL;
    block->deprecation_message = text_or_empty(schema->deprecated);
    if (tf_schema_check(call, name, schema->attributes))
        block->attributes =
            encode_attributes(&block->n_attributes, call->arena, schema->attributes);
    return named;
}

static Wire__NamedSchema **encode_sources(size_t *count, tf_call *call, const tf_source *sources) {
    *count = COUNT_NAMED(sources);
    Wire__NamedSchema **list = TF_NEW(call->arena, Wire__NamedSchema *, *count);
    for (size_t i = 0; i < *count; i++)
        list[i] = encode_schema(call, sources[i].name, &sources[i].schema);
    return list;
}

static Wire__Function *encode_function(tf_arena *arena, const tf_function *function) {
    Wire__Function *encoded = TF_MESSAGE(arena, function);
    encoded->summary = text_or_empty(function->summary);
    encoded->description = text_or_empty(function->description);
    encoded->markup = WIRE__MARKUP__MARKDOWN;
    encoded->deprecation_message = text_or_empty(function->deprecated);
    encoded->returns = TF_MESSAGE(arena, returns);
    encoded->returns->type = type_json(arena, &function->returns);
    encoded->n_parameters = COUNT_NAMED(function->parameters);
    encoded->parameters = TF_NEW(arena, Wire__Parameter *, encoded->n_parameters);
    for (size_t i = 0; i < encoded->n_parameters; i++) {
        Wire__Parameter *parameter = encoded->parameters[i] = TF_MESSAGE(arena, parameter);
        parameter->name = (char *)function->parameters[i].name;
        parameter->type = type_json(arena, &function->parameters[i]);
        parameter->description = text_or_empty(function->parameters[i].description);
        parameter->markup = WIRE__MARKUP__MARKDOWN;
    }
    return encoded;
}

static Wire__NamedFunction **encode_functions(size_t *count, tf_rpc *rpc) {
    const tf_function *functions = rpc->provider->functions;
    *count = COUNT_NAMED(functions);
    Wire__NamedFunction **list = TF_NEW(rpc->call.arena, Wire__NamedFunction *, *count);
    for (size_t i = 0; i < *count; i++) {
        list[i] = TF_MESSAGE(rpc->call.arena, named_function);
        list[i]->name = (char *)functions[i].name;
        if (tf_function_check(&rpc->call, &functions[i]))
            list[i]->function = encode_function(rpc->call.arena, &functions[i]);
    }
    return list;
}

void tf_handle_functions(void *message, tf_rpc *rpc, const void *request) {
    (void)request;
    Wire__FunctionsReply *reply = message;
    reply->functions = encode_functions(&reply->n_functions, rpc);
}

void tf_handle_schema(void *message, tf_rpc *rpc, const void *request) {
    (void)request;
    Wire__SchemaReply *reply = message;
    tf_call *call = &rpc->call;
    const tf_provider *provider = rpc->provider;
    reply->provider = encode_schema(call, "provider", &provider->schema)->schema;
    reply->n_resources = COUNT_NAMED(provider->resources);
    reply->resources = TF_NEW(call->arena, Wire__NamedSchema *, reply->n_resources);
    reply->list_resources = TF_NEW(call->arena, Wire__NamedSchema *, reply->n_resources);
    for (size_t i = 0; i < reply->n_resources; i++) {
        const tf_resource *resource = &provider->resources[i];
        reply->resources[i] = encode_schema(call, resource->name, &resource->schema);
        if (resource->list && !resource->identify)
            tf_error(call, NULL, "Provider bug", "%s has list but no identify.", resource->name);
        else if (resource->list)
            reply->list_resources[reply->n_list_resources++] =
                encode_schema(call, resource->name, &resource->list_schema);
    }
    reply->data_sources = encode_sources(&reply->n_data_sources, call, provider->data_sources);
    reply->ephemeral_resources =
        encode_sources(&reply->n_ephemeral_resources, call, provider->ephemeral_resources);
    reply->functions = encode_functions(&reply->n_functions, rpc);
    reply->capabilities = TF_MESSAGE(call->arena, server_capabilities);
    reply->capabilities->plan_destroy = true;
    reply->capabilities->schema_call_optional = true;
    reply->capabilities->move_state = true;
}

static Wire__Name *encode_name(tf_arena *arena, char *text) {
    Wire__Name *name = TF_MESSAGE(arena, name);
    name->name = text;
    return name;
}

static Wire__Name **names_of(size_t *count, tf_arena *arena, Wire__NamedSchema **schemas,
                             size_t schema_count) {
    Wire__Name **names = TF_NEW(arena, Wire__Name *, schema_count);
    for (size_t i = 0; i < schema_count; i++) names[i] = encode_name(arena, schemas[i]->name);
    *count = schema_count;
    return names;
}

void tf_handle_metadata(void *message, tf_rpc *rpc, const void *request) {
    Wire__MetadataReply *reply = message;
    tf_arena *arena = rpc->call.arena;
    Wire__SchemaReply *all = TF_MESSAGE(arena, schema_reply);
    tf_handle_schema(all, rpc, request);
    reply->capabilities = all->capabilities;
    reply->resources = names_of(&reply->n_resources, arena, all->resources, all->n_resources);
    reply->data_sources =
        names_of(&reply->n_data_sources, arena, all->data_sources, all->n_data_sources);
    reply->list_resources =
        names_of(&reply->n_list_resources, arena, all->list_resources, all->n_list_resources);
    reply->ephemeral_resources = names_of(&reply->n_ephemeral_resources, arena,
                                          all->ephemeral_resources, all->n_ephemeral_resources);
    reply->n_functions = all->n_functions;
    reply->functions = TF_NEW(arena, Wire__Name *, all->n_functions);
    for (size_t i = 0; i < all->n_functions; i++)
        reply->functions[i] = encode_name(arena, all->functions[i]->name);
}

static Wire__IdentitySchema *encode_identity_schema(tf_arena *arena, const tf_schema *schema) {
    Wire__IdentitySchema *encoded = TF_MESSAGE(arena, identity_schema);
    encoded->version = schema->version;
    encoded->n_attributes = COUNT_NAMED(schema->attributes);
    encoded->attributes = TF_NEW(arena, Wire__IdentityAttribute *, encoded->n_attributes);
    for (size_t i = 0; i < encoded->n_attributes; i++) {
        const tf_attribute *attribute = &schema->attributes[i];
        Wire__IdentityAttribute *each = TF_MESSAGE(arena, identity_attribute);
        each->name = (char *)attribute->name;
        each->type = type_json(arena, attribute);
        each->description = text_or_empty(attribute->description);
        each->required_for_import = (attribute->flags & TF_REQUIRED) != 0;
        each->optional_for_import = !each->required_for_import;
        encoded->attributes[i] = each;
    }
    return encoded;
}

void tf_handle_identity_schemas(void *message, tf_rpc *rpc, const void *request) {
    (void)request;
    Wire__IdentitySchemasReply *reply = message;
    tf_arena *arena = rpc->call.arena;
    const tf_resource *resources = rpc->provider->resources;
    reply->schemas = TF_NEW(arena, Wire__NamedIdentitySchema *, COUNT_NAMED(resources));
    for (const tf_resource *each = resources; each && each->name; each++) {
        if (!each->identify || !tf_types_check(&rpc->call, each->name, each->identity.attributes))
            continue;
        Wire__NamedIdentitySchema *named = TF_MESSAGE(arena, named_identity_schema);
        named->name = (char *)each->name;
        named->schema = encode_identity_schema(arena, &each->identity);
        reply->schemas[reply->n_schemas++] = named;
    }
}
