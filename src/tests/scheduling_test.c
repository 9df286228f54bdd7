#include "api/cluster/scheduling.h"
#include "support.h"

#define NODE(spec, cpu)                                                                       \
    "{'metadata':{'labels':{'a':'1'}},'spec':{" spec "},'status':{'allocatable':{'cpu':'" cpu \
    "','memory':'4Gi'}}}"
#define TAINTED NODE("'taints':[{'key':'k','value':'v','effect':'NoSchedule'}]", "2")
#define ASKS(requests) "{'resources':{'requests':{" requests "}}}"

TEST(where_a_pod_fits) {
    // clang-format off
    const struct { const char *spec, *nodes, *why; } cases[] = {
        {"{}", "[]", "no other node can take pods"},
        {"{'containers':[" ASKS("'cpu':'2000m'") "]}", "[" NODE("", "2") "]", NULL},
        {"{'containers':[" ASKS("'cpu':'1'") "," ASKS("'cpu':'1.5'") "]}", "[" NODE("", "2") "]",
         "Insufficient cpu"},
        {"{'containers':[" ASKS("'cpu':'3'") "]}", "[" NODE("", "2") "," NODE("", "4") "]", NULL},
        {"{'containers':[" ASKS("'memory':'4.2G'") "]}", "[" NODE("", "2") "]", NULL},
        {"{'containers':[" ASKS("'memory':'4097Mi'") "]}", "[" NODE("", "2") "]",
         "Insufficient memory"},
        {"{'nodeSelector':{'a':'2'}}", "[" NODE("", "2") "]", "didn't match Pod's node selector"},
        {"{}", "[" TAINTED "]", "had untolerated taint k"},
        {"{'tolerations':[{'key':'k','value':'w'}]}", "[" TAINTED "]", "had untolerated taint k"},
        {"{'tolerations':[{'key':'k','value':'v'}]}", "[" TAINTED "]", NULL},
        {"{'tolerations':[{'operator':'Exists'}]}", "[" TAINTED "]", NULL},
        {"{'tolerations':[{'operator':'Exists','effect':'NoExecute'}]}", "[" TAINTED "]",
         "had untolerated taint k"},
    };
    // clang-format on
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        const tf_value *pod = TF_MAP_OF(arena, {"spec", value_of(cases[i].spec)});
        const char *why = spot_why_pod_fits_nowhere(arena, pod, value_of(cases[i].nodes));
        if (!tf_text_equal(why, cases[i].why))
            fail_msg("%s: %s", cases[i].spec, why ? why : "fits");
    }
}

TEST(what_a_budget_selects) {
    // clang-format off
    const struct { const char *selector; bool selects; } cases[] = {
        {"null", false},
        {"{}", true},
        {"{'matchLabels':{'app':'web'}}", true},
        {"{'matchLabels':{'app':'web','tier':'1'}}", false},
        {"{'matchExpressions':[{'key':'app','operator':'In','values':['db','web']}]}", true},
        {"{'matchExpressions':[{'key':'app','operator':'NotIn','values':['web']}]}", false},
        {"{'matchExpressions':[{'key':'tier','operator':'NotIn','values':['1']}]}", true},
        {"{'matchExpressions':[{'key':'tier','operator':'Exists'}]}", false},
        {"{'matchExpressions':[{'key':'app','operator':'DoesNotExist'}]}", false},
    };
    // clang-format on
    for (size_t i = 0; i < TF_COUNT(cases); i++)
        if (spot_selects(value_of(cases[i].selector), value_of("{'app':'web'}")) !=
            cases[i].selects)
            fail_msg("%s", cases[i].selector);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(where_a_pod_fits), CASE(what_a_budget_selects)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
