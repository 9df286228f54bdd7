#include "lifecycle/diagnostics.h"

#include <string.h>

#include "lifecycle/message.h"
#include "tfplugin6/log.h"
#include "tfplugin6/text.h"

static const tf_path *copy_path(tf_arena *arena, const tf_path *path) {
    if (!path) return NULL;
    tf_path *copy = TF_NEW(arena, tf_path, 1);
    *copy = (tf_path){.parent = copy_path(arena, path->parent),
                      .name = tf_copy_text(arena, path->name),
                      .key = tf_copy_text(arena, path->key),
                      .index = path->index};
    return copy;
}

static void add(tf_call *call, bool is_error, const tf_path *path, const char *summary,
                const char *detail) {
    tf_diagnostic **end = &call->diagnostics;
    while (*end) end = &(*end)->next;
    *end = TF_NEW(call->arena, tf_diagnostic, 1);
    **end = (tf_diagnostic){.is_error = is_error,
                            .summary = tf_text_for_display(call->arena, summary),
                            .detail = tf_text_for_display(call->arena, detail),
                            .path = copy_path(call->arena, path)};
    if (is_error)
        call->failed = true;
    else
        tf_log(TF_LOG_WARN, "%s: %s", summary, detail);
}

bool tf_error(tf_call *call, const tf_path *path, const char *summary, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(call, true, path, summary, tf_vformat(call->arena, format, arguments));
    va_end(arguments);
    return false;
}

void tf_warning(tf_call *call, const tf_path *path, const char *summary, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(call, false, path, summary, tf_vformat(call->arena, format, arguments));
    va_end(arguments);
}

tf_diagnostic *tf_first_error(const tf_call *call) {
    tf_diagnostic *found = call->diagnostics;
    while (found && !found->is_error) found = found->next;
    return found;
}

void tf_add_to_error(tf_call *call, const char *paragraph) {
    tf_diagnostic *error = tf_first_error(call);
    if (error)
        error->detail = tf_format(call->arena, "%s\n\n%s", error->detail,
                                  tf_text_for_display(call->arena, paragraph));
}

Wire__Path *tf_encode_path(tf_arena *arena, const tf_path *path) {
    if (!path) return NULL;
    Wire__Path *encoded = TF_MESSAGE(arena, path);
    for (const tf_path *each = path; each; each = each->parent) encoded->n_steps++;
    encoded->steps = TF_NEW(arena, Wire__Step *, encoded->n_steps);
    for (size_t at = encoded->n_steps; path; path = path->parent) {
        Wire__Step *step = encoded->steps[--at] = TF_MESSAGE(arena, step);
        if (path->name) {
            step->selector_case = WIRE__STEP__SELECTOR_NAME;
            step->name = (char *)path->name;
        } else if (path->key) {
            step->selector_case = WIRE__STEP__SELECTOR_KEY;
            step->key = (char *)path->key;
        } else {
            step->selector_case = WIRE__STEP__SELECTOR_INDEX;
            step->index = (int64_t)path->index;
        }
    }
    return encoded;
}

/* A function has no diagnostics, only one error. */
static void attach_function_error(Wire__CallReply *reply, tf_call *call) {
    const tf_diagnostic *first = tf_first_error(call);
    if (!first) return;
    if (!reply->error) reply->error = TF_MESSAGE(call->arena, function_error);
    char *text = tf_format(call->arena, "%s: %s", first->summary, first->detail),
         *last = text + strlen(text) - 1;
    if (*last == '.') *last = '\0'; /* The CLI adds one. */
    reply->error->text = text;
    reply->result = NULL;
}

void tf_attach_diagnostics(void *reply, tf_call *call) {
    const ProtobufCMessageDescriptor *descriptor = ((ProtobufCMessage *)reply)->descriptor;
    if (descriptor == &wire__call_reply__descriptor) attach_function_error(reply, call);
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(descriptor, "diagnostics");
    if (!field) return;

    size_t count = 0;
    for (const tf_diagnostic *each = call->diagnostics; each; each = each->next) count++;
    Wire__Diagnostic **list = TF_NEW(call->arena, Wire__Diagnostic *, count), **next = list;
    for (const tf_diagnostic *each = call->diagnostics; each; each = each->next) {
        Wire__Diagnostic *encoded = *next++ = TF_MESSAGE(call->arena, diagnostic);
        encoded->severity = each->is_error ? WIRE__DIAGNOSTIC__SEVERITY__ERROR
                                           : WIRE__DIAGNOSTIC__SEVERITY__WARNING;
        encoded->summary = (char *)each->summary;
        encoded->detail = (char *)each->detail;
        encoded->path = tf_encode_path(call->arena, each->path);
    }
    *(size_t *)((char *)reply + field->quantifier_offset) = count;
    *(Wire__Diagnostic ***)((char *)reply + field->offset) = list;
    call->diagnostics = NULL;
}
