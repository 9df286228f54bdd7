/* A provider written against what the headers of 0.3.0 added. It is never edited: if it stops
 * compiling or working, the library has broken its promise. */
#include <stdlib.h>
#include <string.h>

#include "tfplugin6/clock.h"
#include "tfplugin6/json.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/provider.h"

// clang-format off
static const tf_attribute provider_attributes[] = {
    {.name = "owner", .type = TF_STRING, .flags = TF_REQUIRED, .description = "Owner."},
    {0},
};

static const tf_attribute item_attributes[] = {
    {.name = "id", .type = TF_STRING, .flags = TF_COMPUTED | TF_USE_STATE_FOR_UNKNOWN,
     .description = "The owner."},
    {.name = "json", .type = TF_STRING, .flags = TF_REQUIRED | TF_REQUIRES_REPLACE,
     .description = "Any JSON."},
    {.name = "size", .type = TF_NUMBER, .flags = TF_OPTIONAL, .description = "Size.",
     .deprecated = "Items have no size."},
    {.name = "writes", .type = TF_NUMBER, .flags = TF_COMPUTED, .description = "Writes so far."},
    {0},
};

static const tf_attribute no_parameters[] = {{0}};
// clang-format on

static bool configure(tf_call *call, const tf_value *config, const char *client_version) {
    (void)client_version;
    call->provider_data = tf_must(strdup(tf_text(tf_get(config, "owner"))));
    return true;
}

static bool write_item(const tf_value **state, tf_call *call, const tf_change *change) {
    const tf_value *json = tf_get(change->planned, "json");
    tf_json_error error;
    if (!tf_json_read(&error, call->arena, json->text, json->length))
        return tf_error(call, TF_AT("json"), "Unusable JSON", "It is %s.",
                        error.code == TF_JSON_MALFORMED ? "malformed" : "past a limit");
    tf_sleep_through_stop(tf_now() + 1);
    int64_t writes = 0;
    tf_as_integer(&writes, tf_private_get(call, "writes"));
    tf_private_set(call, "writes", tf_integer(call->arena, writes + 1));
    *state = tf_with(call->arena, change->planned, "writes", tf_private_get(call, "writes"));
    *state = tf_with(call->arena, *state, "id", tf_string(call->arena, call->provider_data));
    return true;
}

static bool read_item(const tf_value **state, tf_call *call) {
    (void)state, (void)call;
    return true;
}

static bool destroy(const tf_value **state, tf_call *call) {
    (void)call;
    *state = &tf_null;
    return true;
}

static bool plan(tf_call *call, tf_change *change) {
    if (tf_change_replaces(change)) tf_warning(call, NULL, "Starting over", "A new item.");
    return true;
}

static bool rename_text(const tf_value **stored, tf_call *call, int64_t stored_version) {
    if (stored_version == 0)
        *stored = tf_with(call->arena, *stored, "json", tf_get(*stored, "text"));
    return true;
}

static bool one(const tf_value **result, tf_call *call, const tf_value *arguments) {
    (void)arguments;
    *result = tf_integer(call->arena, 1);
    return true;
}

int main(int argc, char **argv) {
    const tf_resource resources[] = {
        {.name = "old_item",
         .schema = {.version = 1, .attributes = item_attributes, .deprecated = "Use no items."},
         .create = write_item,
         .read = read_item,
         .update = write_item,
         .destroy = destroy,
         .plan = plan,
         .upgrade_raw = rename_text},
        {0}};
    const tf_function functions[] = {{.name = "one",
                                      .parameters = no_parameters,
                                      .returns.type = TF_NUMBER,
                                      .call = one,
                                      .deprecated = "Write 1."},
                                     {0}};
    return tf_serve(&(tf_provider){.address = "terraform.local/local/old",
                                   .version = "0.3.0",
                                   .schema = {.attributes = provider_attributes},
                                   .configure = configure,
                                   .free_provider_data = free,
                                   .resources = resources,
                                   .functions = functions},
                    argc, argv);
}
