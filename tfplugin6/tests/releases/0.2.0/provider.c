/* A provider written against the headers of 0.2.0. It is never edited: if it stops compiling or
 * working, the library has broken its promise. */
#include <stdio.h>
#include <string.h>

#include "tfplugin6/buffer.h"
#include "tfplugin6/clock.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/json.h"
#include "tfplugin6/log.h"
#include "tfplugin6/platform.h"
#include "tfplugin6/provider.h"
#include "tfplugin6/text.h"

static const tf_value one = TF_NUMBER_CONSTANT(1), prefix = TF_STRING_CONSTANT("item");
static const char *const colours[] = {"red", "blue", NULL};

// clang-format off
static const tf_attribute item_attributes[] = {
    {.name = "id", .type = TF_STRING, .flags = TF_COMPUTED | TF_USE_STATE_FOR_UNKNOWN,
     .description = "ID."},
    {.name = "colour", .type = TF_STRING, .flags = TF_REQUIRED | TF_REQUIRES_REPLACE,
     .one_of = colours, .validate = tf_validate_not_empty, .description = "Colour."},
    {.name = "size", .type = TF_NUMBER, .flags = TF_OPTIONAL | TF_COMPUTED | TF_DEFAULT_ON_CREATE,
     .default_value = &one, .validate = tf_validate_count, .description = "Size."},
    {.name = "tags", .type = TF_SET, .element = TF_STRING, .flags = TF_OPTIONAL,
     .description = "Tags."},
    {0},
};

static const tf_attribute identity_attributes[] = {
    {.name = "id", .type = TF_STRING, .flags = TF_REQUIRED, .description = "ID."},
    {0},
};

static const tf_attribute report_attributes[] = {
    {.name = "wait", .type = TF_STRING, .flags = TF_REQUIRED, .validate = tf_validate_duration,
     .description = "How long to sleep."},
    {.name = "text", .type = TF_STRING, .flags = TF_COMPUTED, .description = "The report."},
    {0},
};

static const tf_attribute parameters[] = {{.name = "price", .type = TF_NUMBER}, {0}};
// clang-format on

static bool configure(tf_call *call, const tf_value *config, const char *client_version) {
    tf_log(TF_LOG_DEBUG, "serving %s", client_version);
    tf_secret_add("not-for-display");
    return tf_is_wholly_known(config) || tf_error(call, NULL, "Unknown", "Not known yet.");
}

static bool create(const tf_value **state, tf_call *call, const tf_change *change) {
    const char *id = tf_format(call->arena, "%s-%s", tf_text(call->type_data),
                               tf_text(tf_get(change->config, "colour")));
    *state = tf_with(call->arena, change->planned, "id", tf_string(call->arena, id));
    return true;
}

static bool read_item(const tf_value **state, tf_call *call) {
    *state = tf_clone(call->arena, *state);
    return true;
}

static bool update(const tf_value **state, tf_call *call, const tf_change *change) {
    *state = tf_unknowns_as_null(call->arena, change->planned);
    return true;
}

static bool destroy(const tf_value **state, tf_call *call) {
    (void)call;
    *state = &tf_null;
    return true;
}

static bool plan(tf_call *call, tf_change *change) {
    if (change->replace->count) tf_warning(call, TF_AT("colour"), "Repainting", "A new item.");
    return true;
}

static bool upgrade(const tf_value **state, tf_call *call, int64_t stored_version) {
    return (stored_version == 0 && tf_is_present(*state)) ||
           tf_error(call, NULL, "Odd state", "%s", tf_type_name((*state)->type));
}

static const tf_value *identify(tf_call *call, const tf_value *state) {
    return TF_MAP_OF(call->arena, {"id", tf_dig(state, "id")});
}

static bool read_report(const tf_value **state, tf_call *call) {
    tf_arena *arena = call->arena;
    tf_millis span;
    tf_duration_parse(&span, tf_text(tf_get(*state, "wait")));
    if (!tf_sleep_until(tf_now() + span)) return tf_error(call, NULL, "Stopped", "Stopped.");

    const char *problem, *json = "{\"a\": 1.50}";
    const tf_value *parsed = tf_json_parse(&problem, arena, json, strlen(json));
    tf_builder list = {.arena = arena};
    tf_push(&list, tf_bool(tf_executable_path(arena)));
    tf_push(&list, tf_integer(arena, span));
    parsed = tf_with_path(arena, parsed, "b.c", tf_build(&list, TF_LIST));

    tf_buffer text = {.limit = 1000};
    tf_buffer_add(&text, tf_json_print(arena, parsed));
    tf_buffer_add(&text, tf_timestamp(arena, 0));
    tf_buffer_add(&text, tf_base64_encode(arena, "hi", 2));
    tf_buffer_add(&text, tf_text_for_display(arena, tf_text_trim(arena, " not-for-display ")));
    *state = tf_with(arena, *state, "text", tf_string(arena, tf_buffer_finish(&text, arena)));
    return true;
}

static bool twice(const tf_value **result, tf_call *call, const tf_value *arguments) {
    const char *price = tf_get(arguments, "price")->text;
    *result = tf_number(call->arena, tf_decimal_multiply(call->arena, price, "2"));
    return true;
}

int main(int argc, char **argv) {
    const tf_resource resources[] = {{.name = "old_item",
                                      .schema = {.attributes = item_attributes},
                                      .data = &prefix,
                                      .create = create,
                                      .read = read_item,
                                      .update = update,
                                      .destroy = destroy,
                                      .plan = plan,
                                      .upgrade = upgrade,
                                      .identity = {.attributes = identity_attributes},
                                      .identify = identify},
                                     {0}};
    const tf_source data_sources[] = {
        {.name = "old_report", .schema = {.attributes = report_attributes}, .read = read_report},
        {0}};
    const tf_function functions[] = {
        {.name = "twice", .parameters = parameters, .returns.type = TF_NUMBER, .call = twice}, {0}};
    return tf_serve(&(tf_provider){.address = "terraform.local/local/old",
                                   .version = "0.2.0",
                                   .configure = configure,
                                   .resources = resources,
                                   .data_sources = data_sources,
                                   .functions = functions},
                    argc, argv);
}
