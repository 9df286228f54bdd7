/* A provider with each thing that a schema can hold. Its "API" lowers the case of names. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "tfplugin6/provider.h"
#include "tfplugin6/text.h"

#define USUAL_PORT 80
#define OF(attribute, value_type, modes) \
    .name = (attribute), .type = (value_type), .flags = (modes), .description = ""

enum { EITHER = TF_OPTIONAL | TF_COMPUTED, STABLE = TF_COMPUTED | TF_USE_STATE_FOR_UNKNOWN };

static const tf_value one = TF_NUMBER_CONSTANT(1.0), usual_port = TF_NUMBER_CONSTANT(USUAL_PORT),
                      hello = TF_STRING_CONSTANT("hello");

static bool ignoring_case(tf_call *call, const tf_attribute *attribute, const tf_value *prior,
                          const tf_value *configured) {
    (void)call, (void)attribute;
    return strcasecmp(prior->text, configured->text) == 0;
}

// clang-format off
static const tf_attribute rule[] = {
    {OF("name", TF_STRING, TF_REQUIRED), .equivalent = ignoring_case},
    {OF("port", TF_NUMBER, EITHER), .default_value = &usual_port},
    {OF("zone", TF_STRING, TF_OPTIONAL | TF_REQUIRES_REPLACE)},
    {OF("uid", TF_STRING, STABLE)},
    {OF("status", TF_STRING, TF_COMPUTED)},
    {0},
};
static const tf_attribute point[] = {{OF("x", TF_NUMBER, TF_REQUIRED), .is_whole = true}, {0}};
static const tf_attribute words = {.type = TF_LIST, .element = TF_STRING, .max_length = 2},
                          points = {.type = TF_SET, .attributes = point};

static const tf_attribute thing[] = {
    {OF("id", TF_STRING, STABLE)},
    {OF("name", TF_STRING, TF_OPTIONAL), .equivalent = ignoring_case},
    {OF("weight", TF_NUMBER, EITHER), .default_value = &one},
    {OF("single", TF_OBJECT, TF_OPTIONAL), .attributes = rule},
    {OF("list", TF_LIST, TF_OPTIONAL), .attributes = rule},
    {OF("set", TF_SET, TF_OPTIONAL), .attributes = rule},
    {OF("map", TF_MAP, TF_OPTIONAL), .attributes = rule},
    {OF("words", TF_MAP, TF_OPTIONAL), .item = &words},
    {OF("shapes", TF_LIST, TF_OPTIONAL), .item = &points},
    {0},
};

static const tf_attribute form[] = {
    {OF("greeting", TF_STRING, EITHER), .default_value = &hello},
    {OF("from_provider", TF_STRING, TF_COMPUTED)},
    {OF("rules", TF_LIST, TF_OPTIONAL), .attributes = (const tf_attribute[]){
        {OF("port", TF_NUMBER, EITHER), .default_value = &usual_port},
        {OF("host", TF_STRING, TF_OPTIONAL), .conflicts_with = TF_NAMES("port")},
        {0}}},
    {OF("share", TF_NUMBER, TF_OPTIONAL), .at_least = "0.0", .at_most = "1"},
    {OF("copies", TF_NUMBER, TF_OPTIONAL), .is_whole = true, .at_least = "1"},
    {OF("step", TF_NUMBER, TF_OPTIONAL), .one_of = TF_NAMES("0.50", "1.0")},
    {OF("code", TF_STRING, TF_OPTIONAL), .min_length = 2, .max_length = 3},
    {OF("pin", TF_NUMBER, TF_OPTIONAL | TF_SENSITIVE), .at_most = "9999"},
    {OF("a", TF_STRING, TF_OPTIONAL), .exactly_one_of = TF_NAMES("b")},
    {OF("b", TF_STRING, TF_OPTIONAL)},
    {OF("c", TF_STRING, TF_OPTIONAL), .at_least_one_of = TF_NAMES("a")},
    {OF("crash", TF_STRING, TF_OPTIONAL)},
    {0},
};

static const tf_attribute settings[] = {
    {OF("greeting", TF_STRING, EITHER), .default_value = &hello},
    {0},
};

static const tf_attribute parameters[] = {
    {.name = "unit", .type = TF_STRING, .one_of = TF_NAMES("s", "m")},
    {.name = "spans", .type = TF_LIST,
     .item = &(const tf_attribute){.type = TF_STRING, .validate = tf_validate_duration}},
    {0},
};
// clang-format on

static const tf_value *as_stored(tf_arena *arena, const char *key, const tf_value *value) {
    if (tf_is_unknown(value)) return tf_string(arena, "made");
    if (tf_text(value) && tf_text_equal(key, "name")) {
        char *text = tf_copy_text(arena, value->text);
        for (char *at = text; *at; at++) *at = (char)tolower((unsigned char)*at);
        return tf_string(arena, text);
    }
    if (!value->count) return value;
    tf_builder items = {.arena = arena};
    for (size_t i = 0; i < value->count; i++) {
        size_t at = value->type == TF_SET ? value->count - 1 - i : i;
        tf_put(&items, value->items[at].key,
               as_stored(arena, value->items[at].key, value->items[at].value));
    }
    return tf_build(&items, value->type);
}

static bool write_thing(const tf_value **state, tf_call *call, const tf_change *change) {
    *state = as_stored(call->arena, NULL, change->planned);
    return true;
}

static bool read_thing(const tf_value **state, tf_call *call) {
    *state = as_stored(call->arena, NULL, *state);
    return true;
}

/* It forgets to clear the state. */
static bool delete_thing(const tf_value **state, tf_call *call) {
    (void)state, (void)call;
    return true;
}

static size_t use_up_stack(size_t depth) {
    volatile char room[256] = {1};
    return depth ? use_up_stack(depth - 1) + (size_t)room[0] : 0;
}

static bool read_form(const tf_value **state, tf_call *call) {
    const tf_value *crash = tf_get(*state, "crash");
    if (tf_text_equal(crash->text, "abort")) abort();
    if (tf_text_equal(crash->text, "overflow")) return use_up_stack(crash->length << 20);
    *state =
        tf_with(call->arena, *state, "from_provider", tf_string(call->arena, call->provider_data));
    return true;
}

static bool configure(tf_call *call, const tf_value *config, const char *client_version) {
    (void)client_version;
    call->provider_data = tf_equal(tf_get(config, "greeting"), &hello) ? "default" : "other";
    return true;
}

static bool count_spans(const tf_value **result, tf_call *call, const tf_value *arguments) {
    *result = tf_integer(call->arena, (int64_t)tf_get(arguments, "spans")->count);
    return true;
}

static const tf_provider provider = {
    .address = "terraform.local/local/schemas",
    .version = "1.0.0",
    .schema.attributes = settings,
    .configure = configure,
    .resources = (const tf_resource[]){{.name = "schemas_thing",
                                        .schema.attributes = thing,
                                        .create = write_thing,
                                        .read = read_thing,
                                        .update = write_thing,
                                        .destroy = delete_thing},
                                       {0}},
    .data_sources =
        (const tf_source[]){{.name = "schemas_form", .schema.attributes = form, .read = read_form},
                            {0}},
    .functions = (const tf_function[]){{.name = "count",
                                        .parameters = parameters,
                                        .returns.type = TF_NUMBER,
                                        .call = count_spans},
                                       {0}},
};

int main(int argc, char **argv) { return tf_serve(&provider, argc, argv); }
