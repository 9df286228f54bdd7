#include <string.h>

#include "lifecycle/constraints.h"
#include "lifecycle/defaults.h"
#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "tfplugin6/text.h"

static const tf_value *decode_arguments(tf_call *call, const tf_function *function,
                                        const Wire__CallRequest *request) {
    const tf_value *arguments = &tf_empty_map;
    for (size_t i = 0; function->parameters && function->parameters[i].name; i++) {
        const tf_attribute *parameter = &function->parameters[i];
        const tf_value *value =
            tf_decode_as(call, parameter, i < request->n_arguments ? request->arguments[i] : NULL);
        if (!value) return NULL;
        if (!tf_is_present(value)) {
            tf_error(call, TF_AT(parameter->name), "Missing argument", "%s needs a value.",
                     parameter->name);
            return NULL;
        }
        if (!tf_check_argument(call, parameter, TF_AT(parameter->name), value)) return NULL;
        arguments = tf_with(call->arena, arguments, parameter->name,
                            tf_with_defaults(call, parameter, value));
    }
    return arguments;
}

static void blame_argument(Wire__CallReply *reply, tf_call *call, const tf_function *function) {
    const tf_diagnostic *error = tf_first_error(call);
    const tf_path *path = error ? error->path : NULL;
    while (path && path->parent) path = path->parent;
    for (int64_t i = 0; path && function->parameters && function->parameters[i].name; i++) {
        if (!tf_text_equal(path->name, function->parameters[i].name)) continue;
        reply->error = TF_MESSAGE(call->arena, function_error);
        reply->error->blame_case = WIRE__FUNCTION_ERROR__BLAME_ARGUMENT;
        reply->error->argument = i;
    }
}

void tf_handle_call_function(void *message, tf_rpc *rpc, const void *request_message) {
    Wire__CallReply *reply = message;
    const Wire__CallRequest *request = request_message;
    tf_call *call = &rpc->call;
    const tf_function *function = rpc->provider->functions;
    while (function && function->name && strcmp(function->name, request->name) != 0) function++;
    if (!function || !function->name) {
        tf_error(call, NULL, "Unknown function", "This provider has no function named \"%s\".",
                 request->name);
        return;
    }
    const tf_value *arguments = decode_arguments(call, function, request), *result = &tf_null;
    if (arguments && TF_INVOKE(call, function, call, &result, call, arguments))
        reply->result = tf_encode_as(call, &function->returns, result);
    else
        blame_argument(reply, call, function);
}
