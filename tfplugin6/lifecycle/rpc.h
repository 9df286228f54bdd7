/* What the RPC handlers share. Everything that they make belongs to the call's arena. */
#ifndef TFPLUGIN6_LIFECYCLE_RPC_H
#define TFPLUGIN6_LIFECYCLE_RPC_H

#include "lifecycle/diagnostics.h"
#include "lifecycle/message.h"
#include "server/server.h"
#include "tfplugin6/provider.h"

/* Under -debug each client configures the provider again, while calls of the one before may still
 * be running. So all of their data is kept until the end. */
typedef struct tf_configuration {
    struct tf_configuration *previous;
    void *provider_data;
} tf_configuration;

/* What lasts from one call to the next. */
typedef struct {
    const tf_provider *provider;
    tf_configuration *_Atomic latest; /* From malloc. tf_serve frees the chain. */
} tf_plugin;

typedef struct {
    tf_call call;
    tf_plugin *plugin;
    const tf_provider *provider;
    tf_stream *stream;
    bool has_reply; /* A streaming handler clears it. Diagnostics are still sent. */
} tf_rpc;

/* Fills `reply`, an initialised message; the dispatcher adds the diagnostics. */
typedef void tf_handler(void *reply, tf_rpc *rpc, const void *request);

tf_handler tf_handle_metadata, tf_handle_schema, tf_handle_identity_schemas, tf_handle_functions;
tf_handler tf_handle_validate_provider, tf_handle_validate_resource, tf_handle_validate_list;
tf_handler tf_handle_validate_data_source, tf_handle_validate_ephemeral;
tf_handler tf_handle_upgrade, tf_handle_upgrade_identity, tf_handle_move, tf_handle_read;
tf_handler tf_handle_import, tf_handle_plan, tf_handle_apply, tf_handle_list;
tf_handler tf_handle_read_data_source, tf_handle_open_ephemeral, tf_handle_call_function;

/* The two halves of a tf_service whose context is a tf_plugin. */
const void *tf_find_method(const char *path, size_t length);
void tf_dispatch(void *plugin, const void *method, const void *request, size_t length,
                 tf_stream *stream);

/* These report an error and return NULL for a name that the provider lacks. */
const tf_resource *tf_find_resource(tf_rpc *rpc, const char *name);
const tf_source *tf_find_source(tf_rpc *rpc, const tf_source *sources, const char *name);

tf_attribute tf_schema_type(const tf_schema *schema);

/* An absent value is null. On failure these report an error and return NULL. */
const tf_value *tf_parse_value(tf_call *call, const Wire__Value *encoded);
const tf_value *tf_conform_input(tf_call *call, const tf_attribute *type, const tf_value *value);
const tf_value *tf_decode_as(tf_call *call, const tf_attribute *type, const Wire__Value *encoded);
const tf_value *tf_decode(tf_call *call, const tf_schema *schema, const Wire__Value *encoded);
const tf_value *tf_decode_with_defaults(tf_call *call, const tf_schema *schema,
                                        const Wire__Value *encoded);
/* Validates first: Pulumi reads a data source without asking for that first. */
const tf_value *tf_decode_source_config(tf_call *call, const tf_source *source,
                                        const Wire__Value *encoded);
Wire__Value *tf_encode_as(tf_call *call, const tf_attribute *type, const tf_value *value);
/* Write-only attributes leave as null. */
Wire__Value *tf_encode(tf_call *call, const tf_schema *schema, const tf_value *value);
/* The same for the result of a read, which keeps the equivalent values of `earlier`. */
Wire__Value *tf_encode_read(tf_call *call, const tf_schema *schema, const tf_value *earlier,
                            const tf_value *result);
/* NULL, with no error, when the resource or the state has no identity. */
Wire__Identity *tf_encode_identity(tf_call *call, const tf_resource *resource,
                                   const tf_value *state);

/* Each gets the request's private state. The second returns it with the call's changes. */
void tf_decode_private(tf_call *call, ProtobufCBinaryData received);
ProtobufCBinaryData tf_encode_private(tf_call *call, ProtobufCBinaryData received);

#endif
