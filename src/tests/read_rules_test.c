#include "engine/state.h"
#include "kinds_support.h"

TEST(an_object_is_laid_over_state) {
    // clang-format off
    const struct {
        const char *name;
        const spot_kind *kind;
        const char *stored, *object, *state, *says;
    } cases[] = {
        {"drift is taken", &spot_spotnodepool, "{'bid_price':0.1}",
         "{'spec':{'bidPrice':'0.2','desired':2}}",
         "{'bid_price':0.2,'max_hourly_cost':0.4,'id':'x','namespace':'org'}", NULL},
        {"the user's spelling stays", &spot_spotnodepool,
         "{'bid_price':0.1000000000001,'labels':{}}", "{'spec':{'bidPrice':'0.100'}}",
         "{'bid_price':0.1000000000001,'labels':{}}", NULL},
        {"Spot's empty values are null", &spot_spotnodepool, "{}",
         "{'spec':{'customTaints':[],'autoscaling':{'enabled':false,'maxNodes':2}}}",
         "{'taints':null,'autoscaling':null}", NULL},
        {"an absent count is 0", &spot_spotnodepool, "{'desired_server_count':2}", "{'spec':{}}",
         "{'desired_server_count':0,'won_count':0}", NULL},
        {"the autoscaler's count is not stored", &spot_spotnodepool, "{}",
         "{'spec':{'desired':7,'autoscaling':{'enabled':true,'maxNodes':9}}}",
         "{'desired_server_count':null,'autoscaling':{'min_nodes':0,'max_nodes':9}}", NULL},
        {"an unreported default stays", &spot_cloudspace, "{'cni':'cilium'}", "{'spec':{}}",
         "{'cni':'cilium','wait_until_ready':false}", NULL},
        {"a removed webhook goes", &spot_cloudspace, "{'preemption_webhook':'https://a/'}",
         "{'spec':{}}", "{'preemption_webhook':null}", NULL},
        {"a write-only webhook stays out", &spot_cloudspace, "{'preemption_webhook_wo_version':1}",
         "{'spec':{'webhook':'https://a/'}}", "{'preemption_webhook':null}", NULL},
        {"user data is decoded", &spot_vmpool, "{}", "{'spec':{'vmUserData':'aGk='}}",
         "{'user_data':'hi','servers':[]}", NULL},
        {"a wrong type is named", &spot_spotnodepool, "{}", "{'spec':{'desired':'2'}}", NULL,
         "spec.desired is a string, not a number"},
    };
    // clang-format on
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        tf_resource resource = resource_of(cases[i].kind);
        tf_call call = {.arena = arena, .type_data = resource.data};
        spot_op op = spot_op_for(&call, value_of("{'id':'x'}"));
        op.namespace = "org";
        const tf_value *state = spot_state_of(&op, value_of(cases[i].object),
                                              state_from(&resource, "{}", cases[i].stored));
        assert_says(cases[i].name, &call, cases[i].says);
        assert_int_equal(!state, !cases[i].state);
        if (state && cases[i].state) assert_includes(cases[i].name, state, cases[i].state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(an_object_is_laid_over_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
