/* The RPC handlers, with providers that are written wrongly on purpose. */
#include <stdlib.h>

#include "lifecycle/mistakes.h"
#include "lifecycle/rpc.h"
#include "support.h"
#include "value/codec.h"

#define OF(attribute, value_type, modes) \
    .name = (attribute), .type = (value_type), .flags = (modes), .description = "d"

static const char *const choices[] = {"a", NULL};
static const tf_attribute members[] = {{OF("in", TF_BOOL, TF_OPTIONAL), .deprecated = "Use out."},
                                       {OF("out", TF_BOOL, TF_COMPUTED)},
                                       {0}};
static const tf_attribute attributes[] = {
    {OF("id", TF_STRING, TF_COMPUTED)},
    {OF("tags", TF_SET, TF_OPTIONAL), .element = TF_STRING},
    {OF("picks", TF_LIST, TF_OPTIONAL), .element = TF_STRING, .one_of = choices},
    {OF("pin", TF_STRING, TF_OPTIONAL | TF_SENSITIVE), .one_of = choices},
    {OF("ttl", TF_STRING, TF_OPTIONAL | TF_SENSITIVE), .validate = tf_validate_duration},
    {OF("one", TF_OBJECT, TF_OPTIONAL), .attributes = members},
    {OF("many", TF_SET, TF_OPTIONAL), .attributes = members},
    {0},
};

/* What the callbacks answer; with NULL they return false and say nothing. */
static const char *answer;

static bool read_it(const tf_value **state, tf_call *call) {
    tf_private_set(call, "seen", tf_private_get(call, "given"));
    tf_private_set(call, "given", &tf_null);
    if (answer) *state = value_of(answer);
    return answer;
}

static bool write_it(const tf_value **state, tf_call *call, const tf_change *change) {
    (void)change;
    return read_it(state, call);
}

static bool give_bad_text(const tf_value **state, tf_call *call, const tf_change *change) {
    (void)change;
    *state =
        TF_MAP_OF(call->arena, {"id", tf_string(arena, "made")}, {"pin", tf_string(arena, "\xff")});
    return true;
}

static bool retype(const tf_value **stored, tf_call *call, int64_t stored_version) {
    (void)stored_version;
    *stored = tf_with(call->arena, *stored, "id", tf_string(arena, tf_get(*stored, "id")->text));
    return true;
}

static const tf_resource resources[] = {{.name = "t",
                                         .schema = {.version = 1, .attributes = attributes},
                                         .create = write_it,
                                         .read = read_it,
                                         .destroy = read_it,
                                         .upgrade_raw = retype},
                                        {.name = "garbled",
                                         .schema.attributes = attributes,
                                         .create = give_bad_text,
                                         .update = give_bad_text},
                                        {0}};
static const tf_source sources[] = {
    {.name = "t", .schema = {.attributes = attributes, .deprecated = "Use u."}, .read = read_it},
    {0}};
static const tf_provider provider = {.resources = resources, .data_sources = sources};

static Wire__Value *wire(const char *json) {
    Wire__Value *value = TF_MESSAGE(arena, value);
    value->msgpack.data = (uint8_t *)tf_msgpack_print(&value->msgpack.len, arena, value_of(json));
    return value;
}

/* Returns all that the diagnostics say. */
static const char *handle(tf_handler *handler, void *reply, const void *request) {
    tf_rpc rpc = {.call.arena = arena, .provider = &provider};
    handler(reply, &rpc, request);
    const char *said = "";
    for (const tf_diagnostic *each = rpc.call.diagnostics; each; each = each->next)
        said = tf_text_list_add(arena, said, each->detail);
    return said;
}

static const char *apply(const char *prior, const char *planned) {
    Wire__ApplyRequest request = {.type_name = "t", .prior = wire(prior), .planned = wire(planned)};
    return handle(tf_handle_apply, TF_MESSAGE(arena, apply_reply), &request);
}

TEST(a_wrong_result_of_an_apply_is_named) {
    const struct {
        const char *prior, *planned, *answer, *said;
    } cases[] = {
        {"null", "{}", NULL, "The create callback of t returned false without"},
        {"{}", "null", NULL, "The destroy callback of t returned false without"},
        {"null", "{}", "null", "returned true, and left the state null"},
        {"{}", "{'id':'a'}", "{}", "t has no update callback"},
        {"null", "{}", "{'tag':[]}", "set tag, which the schema lacks"},
        {"null", "{'one':{}}", "{'one':{'inn':true}}", "set one.inn, which the schema lacks"},
        {"null", "{'id':'?'}", "{'id':true}", "id is a boolean, not a string"},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        answer = cases[i].answer;
        assert_mentions(apply(cases[i].prior, cases[i].planned), cases[i].said);
    }
}

TEST(a_bad_value_does_not_lose_the_object) {
    answer = "{'id':'made','tags':true}";
    const struct {
        char *type, *prior, *said;
    } cases[] = {{"t", "null", "tags is a boolean"},
                 {"garbled", "null", "pin is not valid UTF-8"},
                 {"garbled", "{'id':'old'}", "pin is not valid UTF-8"}};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        Wire__ApplyReply *reply = TF_MESSAGE(arena, apply_reply);
        Wire__ApplyRequest request = {
            .type_name = cases[i].type, .prior = wire(cases[i].prior), .planned = wire("{}")};
        assert_mentions(handle(tf_handle_apply, reply, &request), cases[i].said);
        const tf_value *state =
            tf_decode(&(tf_call){.arena = arena}, &resources[0].schema, reply->state);
        assert_string_equal(tf_get(state, "id")->text, "made");
    }
}

TEST(a_member_that_can_have_no_effect_is_named) {
    const tf_attribute idle[] = {
        {OF("a", TF_STRING, TF_OPTIONAL | TF_REQUIRES_REPLACE)},
        {OF("b", TF_STRING, TF_COMPUTED), .one_of = choices},
        {OF("c", TF_STRING, TF_OPTIONAL), .element = TF_STRING},
        {0},
    };
    const tf_attribute parameters[] = {{.name = "d", .type = TF_BOOL, .default_value = &tf_true},
                                       {0}};
    tf_call call = {.arena = arena};
    tf_report_unused_members(
        &call, &(tf_provider){.data_sources = (tf_source[]){{"t", .schema.attributes = idle}, {0}},
                              .functions = (tf_function[]){{"f", .parameters = parameters}, {0}}});
    const char *said[] = {"t: on a, TF_REQUIRES_REPLACE", "b, one_of", "c, element",
                          "f: on d, default_value"};
    const tf_diagnostic *each = call.diagnostics;
    for (size_t i = 0; i < TF_COUNT(said); i++, each = each->next)
        assert_mentions(each->detail, said[i]);
    assert_null(each);
}

TEST(no_validator_shows_a_secret) {
    Wire__ValidateResourceRequest request = {.type_name = "t",
                                             .config = wire("{'pin':'hunter2','ttl':'hunter3'}")};
    const char *said = handle(tf_handle_validate_resource, NULL, &request);
    assert_mentions(said, "pin is sensitive");
    assert_mentions(said, "ttl is sensitive");
    assert_null(strstr(said, "hunter"));
}

TEST(a_set_may_come_back_as_a_list) {
    answer = "{'tags':['b','a']}";
    assert_string_equal(apply("null", "{'tags':['a','b']}"), "");
}

TEST(a_silent_failure_of_a_read_is_an_error) {
    answer = NULL;
    assert_mentions(handle(tf_handle_read, TF_MESSAGE(arena, read_reply),
                           &(Wire__ReadRequest){.type_name = "t", .state = wire("{}")}),
                    "read callback of t returned false");
    const char *said = handle(tf_handle_read_data_source, TF_MESSAGE(arena, state_reply),
                              &(Wire__TypedConfig){.type_name = "t", .config = wire("{}")});
    assert_mentions(said, "read callback of t returned false");
    assert_mentions(said, "t is deprecated. Use u.");
}

TEST(a_missing_update_is_found_at_plan) {
    Wire__PlanRequest request = {.type_name = "t",
                                 .prior = wire("{}"),
                                 .config = wire("{'tags':[]}"),
                                 .proposed = wire("{'tags':[]}")};
    assert_mentions(handle(tf_handle_plan, TF_MESSAGE(arena, plan_reply), &request),
                    "t has no update callback");
}

TEST(configurations_are_checked_at_any_depth) {
    const char *cases[][2] = {
        {"{'id':'a'}", "id is set by the provider"},
        {"{'id':'?'}", "id is set by the provider"},
        {"{'one':{'out':true}}", "one.out is set by the provider"},
        {"{'many':[{'out':false}]}", "out in many is set by the provider"},
        {"{'one':{'in':true}}", "one.in is deprecated. Use out."},
        {"{'picks':['a']}", "picks has one_of"},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        Wire__ValidateResourceRequest request = {.type_name = "t", .config = wire(cases[i][0])};
        assert_mentions(handle(tf_handle_validate_resource, NULL, &request), cases[i][1]);
    }
    assert_mentions(handle(tf_handle_schema, TF_MESSAGE(arena, schema_reply), NULL),
                    "t: picks has one_of");
}

static ProtobufCBinaryData bytes_of(char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

TEST(private_state_is_edited_or_else_passed_through) {
    char *cases[][2] = {{"{\"given\":1,\"other\":\"x\"}", "{\"other\":\"x\",\"seen\":1}"},
                        {"not json", "not json"}};
    answer = "{}";
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        Wire__ReadRequest request = {
            .type_name = "t", .state = wire("{}"), .private_state = bytes_of(cases[i][0])};
        Wire__ReadReply *reply = TF_MESSAGE(arena, read_reply);
        handle(tf_handle_read, reply, &request);
        assert_string_equal(
            tf_copy_bytes(arena, reply->private_state.data, reply->private_state.len), cases[i][1]);
    }
}

TEST(older_state_can_be_retyped) {
    Wire__UpgradeRequest request = {.type_name = "t",
                                    .stored = &(Wire__Stored){.json = bytes_of("{\"id\":7}")}};
    Wire__StateReply *reply = TF_MESSAGE(arena, state_reply);
    assert_string_equal(handle(tf_handle_upgrade, reply, &request), "");
    assert_value(tf_get(tf_parse_value(&(tf_call){.arena = arena}, reply->state), "id"), "'7'");
    request.version = 1;
    assert_mentions(handle(tf_handle_upgrade, reply, &request), "id is a number, not a string");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_wrong_result_of_an_apply_is_named),
        CASE(a_bad_value_does_not_lose_the_object),
        CASE(a_member_that_can_have_no_effect_is_named),
        CASE(no_validator_shows_a_secret),
        CASE(a_set_may_come_back_as_a_list),
        CASE(a_silent_failure_of_a_read_is_an_error),
        CASE(a_missing_update_is_found_at_plan),
        CASE(configurations_are_checked_at_any_depth),
        CASE(private_state_is_edited_or_else_passed_through),
        CASE(older_state_can_be_retyped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
