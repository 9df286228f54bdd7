#include "engine/patch.h"

#include "kinds/kinds.h"
#include "support.h"

static const tf_value *patch_of(const spot_kind *kind, const char *before, const char *after,
                                const char *forced) {
    spot_edit edit = {value_of(before), value_of(after), &tf_null, &tf_empty_map};
    if (forced) spot_edit_force(arena, &edit, forced);
    return spot_merge_patch(arena, spot_kind_assemble(arena, kind)->fields, &edit);
}

TEST(no_immutable_or_computed_field_of_any_kind_can_enter_a_patch) {
    size_t checked = 0;
    for (const spot_kind *const *kind = spot_kinds; *kind; kind++) {
        for (const spot_field *each = spot_kind_assemble(arena, *kind)->fields; each->name;
             each++) {
            if (spot_is_argument(each) && !(each->flags & REPLACE)) continue;
            /* Even when a hook tries to force it in. */
            assert_value(patch_of(*kind, tf_format(arena, "{'%s':'y'}", each->name),
                                  tf_format(arena, "{'%s':'x'}", each->name), each->name),
                         "{}");
            checked++;
        }
    }
    assert_true(checked > 50);
}

TEST(a_patch_holds_what_changed) {
    const char *cases[][3] = {
        {"{'bid_price':0.1,'labels':{'a':'1'}}", "{'bid_price':0.2,'labels':{'a':'1'}}",
         "{'spec':{'bidPrice':'0.2'}}"},
        {"{'bid_price':0.1}", "{'bid_price':0.1000000001}", "{}"},
        {"{'labels':null,'taints':[]}", "{'labels':{'a':null},'taints':null}", "{}"},
        {"{'labels':{'a':'1','b':'2'}}", "{'labels':{'b':'2','c':''}}",
         "{'spec':{'customLabels':{'a':null,'c':''}}}"},
        {"{'desired_server_count':3}", "{'desired_server_count':null}", "{}"},
        {"{'desired_server_count':3}", "{'desired_server_count':'?'}", "{}"},
        {"{'desired_server_count':null}", "{'desired_server_count':0}", "{'spec':{'desired':0}}"},
        {"{'autoscaling':{'min_nodes':0}}", "{'autoscaling':{'min_nodes':null}}", "{}"},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++)
        assert_value(patch_of(&spot_spotnodepool, cases[i][0], cases[i][1], NULL), cases[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(no_immutable_or_computed_field_of_any_kind_can_enter_a_patch),
        CASE(a_patch_holds_what_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
