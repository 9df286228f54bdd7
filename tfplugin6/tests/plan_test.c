#include "lifecycle/plan.h"

#include <strings.h>

#include "lifecycle/result.h"
#include "support.h"

static bool ignoring_case(tf_call *call, const tf_attribute *attribute, const tf_value *prior,
                          const tf_value *configured) {
    (void)call, (void)attribute;
    return strcasecmp(prior->text, configured->text) == 0;
}

enum { EITHER = TF_OPTIONAL | TF_COMPUTED };

static const tf_attribute attributes[] = {
    {.name = "always", .type = TF_BOOL, .flags = EITHER, .default_value = &tf_false},
    {.name = "id", .type = TF_STRING, .flags = TF_COMPUTED | TF_USE_STATE_FOR_UNKNOWN},
    {.name = "name",
     .type = TF_STRING,
     .flags = TF_REQUIRED | TF_REQUIRES_REPLACE,
     .equivalent = ignoring_case},
    {.name = "once",
     .type = TF_BOOL,
     .flags = EITHER | TF_DEFAULT_ON_CREATE | TF_REQUIRES_REPLACE,
     .default_value = &tf_false},
    {.name = "secret", .type = TF_STRING, .flags = TF_OPTIONAL | TF_WRITE_ONLY},
    {.name = "status", .type = TF_STRING, .flags = TF_COMPUTED},
    {0},
};
static const tf_resource resource = {.schema.attributes = attributes};
static const char existing[] =
    "{'always':false,'id':'i','name':'a','once':true,'secret':null,'status':'up'}";

static void assert_plan(const char *prior, const char *config, const char *planned,
                        const char *replace) {
    tf_change change = {
        .prior = value_of(prior), .config = value_of(config), .planned = &tf_empty_map};
    /* The CLI proposes the configuration, with prior values for what is computed and unset. */
    for (const tf_attribute *each = attributes; each->name; each++) {
        const tf_value *value = tf_get(change.config, each->name);
        if (tf_is_null(value) && each->flags & TF_COMPUTED)
            value = tf_get(change.prior, each->name);
        change.planned = tf_with(arena, change.planned, each->name, value);
    }
    tf_plan(&(tf_call){.arena = arena}, &resource, &change);
    assert_value(change.planned, planned);
    assert_value(change.replace, replace);
}

TEST(a_create_takes_defaults_and_unknowns) {
    assert_plan("null", "{'name':'a','secret':'s'}",
                "{'always':false,'id':'?','name':'a','once':false,'secret':null,'status':'?'}",
                "{}");
}

TEST(equivalent_and_write_only_values_plan_nothing) {
    assert_plan(existing, "{'name':'A','secret':'s'}", existing, "{}");
}

TEST(an_update_keeps_stable_values_before_it_tests_for_replacement) {
    assert_plan(existing, "{'name':'a','always':true}",
                "{'always':true,'id':'i','name':'a','once':true,'secret':null,'status':'?'}", "{}");
}

TEST(a_changed_or_unknown_immutable_value_replaces) {
    assert_plan(existing, "{'name':'?','once':false}",
                "{'always':false,'id':'i','name':'?','once':false,'secret':null,'status':'?'}",
                "{'name':true,'once':true}");
}

TEST(a_result_must_keep_to_its_plan) {
    tf_call call = {.arena = arena};
    const tf_value *planned = value_of("{'name':'a','id':'?'}");
    assert_true(
        tf_check_against_plan(&call, &resource.schema, planned, value_of("{'name':'a','id':'i'}")));
    assert_false(
        tf_check_against_plan(&call, &resource.schema, planned, value_of("{'name':'b','id':'?'}")));
    assert_string_equal(call.diagnostics->path->name, "id");
    assert_string_equal(call.diagnostics->next->path->name, "name");
}

static bool is_newer(tf_call *call, const tf_attribute *attribute, const tf_value *prior,
                     const tf_value *configured) {
    (void)call, (void)attribute;
    return strcmp(prior->text, configured->text) > 0;
}

TEST(an_equivalence_that_holds_one_way_hides_no_change) {
    tf_attribute version = {.type = TF_STRING, .equivalent = is_newer};
    tf_call call = {.arena = arena};
    assert_value(tf_keep_equivalents(&call, &version, value_of("'1'"), value_of("'2'")), "'2'");
    assert_value(tf_keep_equivalents(&call, &version, value_of("'2'"), value_of("'1'")), "'1'");
}

TEST(a_constant_is_its_value_however_it_is_spelt) {
    const tf_value thousand = TF_NUMBER_CONSTANT(1.0e3);
    int64_t number = 0;
    assert_true(tf_equal(&thousand, value_of("1000")) && tf_as_integer(&number, &thousand));
    assert_int_equal(number, 1000);
    assert_false(tf_equal(&thousand, value_of("1000.00000000000000000001")));
}

#define SOUND .name = "a", .description = "d"

TEST(an_authors_mistakes_are_reported) {
    const tf_attribute computed[] = {{SOUND, .type = TF_BOOL, .flags = TF_COMPUTED}, {0}};
    const tf_attribute secret[] = {{SOUND, .type = TF_BOOL, .flags = TF_OPTIONAL | TF_WRITE_ONLY},
                                   {0}};
    enum { NO_LITERAL };
    const tf_value named = TF_NUMBER_CONSTANT(NO_LITERAL);
    const struct {
        tf_attribute attributes[3];
        const char *mistake;
    } cases[] = {
        {{{.name = "A"}}, "not lowercase"},
        {{{.name = "a"}}, "no description"},
        {{{SOUND}}, "no type"},
        {{{SOUND, .type = TF_LIST}}, "element type"},
        {{{SOUND, .type = TF_OBJECT}}, "must have attributes"},
        {{{SOUND, .type = TF_BOOL, .flags = TF_REQUIRED | TF_COMPUTED}}, "must be required"},
        {{{SOUND, .type = TF_BOOL, .flags = TF_OPTIONAL, .default_value = &tf_true}},
         "has a default"},
        {{{SOUND, .type = TF_BOOL, .flags = EITHER | TF_WRITE_ONLY}}, "write-only and computed"},
        {{{SOUND, .type = TF_OBJECT, .flags = TF_OPTIONAL, .attributes = secret}}, "is nested"},
        {{{SOUND, .type = TF_NUMBER, .flags = EITHER, .default_value = &named}}, "does not fit"},
        {{{SOUND, .type = TF_BOOL, .item = computed}}, "only for a collection"},
        {{{SOUND, .type = TF_MAP, .item = computed}}, "a flag inside its item"},
        {{{SOUND, .type = TF_MAP, .item = &(tf_attribute){.type = TF_LIST}}}, "element type"},
        {{{SOUND, .type = TF_STRING, .is_whole = true}}, "only for a number"},
        {{{SOUND, .type = TF_NUMBER, .at_most = "ten"}}, "not a decimal"},
        {{{SOUND, .type = TF_NUMBER, .max_length = 1}}, "only for a string or a collection"},
        {{{SOUND, .type = TF_BOOL, .conflicts_with = TF_NAMES("b")}}, "names b"},
        {{computed[0], computed[0]}, "declared twice"},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        tf_call call = {.arena = arena};
        assert_false(tf_schema_check(&call, "thing", cases[i].attributes));
        assert_mentions(call.diagnostics->detail, cases[i].mistake);
    }
    assert_true(tf_schema_check(&(tf_call){.arena = arena}, "thing", computed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_create_takes_defaults_and_unknowns),
        CASE(equivalent_and_write_only_values_plan_nothing),
        CASE(an_update_keeps_stable_values_before_it_tests_for_replacement),
        CASE(a_changed_or_unknown_immutable_value_replaces),
        CASE(a_result_must_keep_to_its_plan),
        CASE(an_equivalence_that_holds_one_way_hides_no_change),
        CASE(a_constant_is_its_value_however_it_is_spelt),
        CASE(an_authors_mistakes_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
