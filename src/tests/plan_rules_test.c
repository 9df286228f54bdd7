#include "kinds_support.h"
#include "lifecycle/plan.h"

#define POOL "'cloudspace_name':'prod','server_class':'small','bid_price':0.01"
#define CLUSTER "'name':'prod','region':'here'"
#define WRITTEN "'namespace':'org','last_updated':'then'"

typedef struct {
    const char *name;
    /* Laid over the usual state and configuration. With no state, it is a create. */
    const char *state, *config;
    const char *planned, *replace, *says;
} plan_case;

static void run_cases(const spot_kind *kind, const char *usual_state, const char *usual_config,
                      const plan_case *cases, size_t count) {
    tf_resource resource = resource_of(kind);
    for (const plan_case *each = cases; each < cases + count; each++) {
        tf_call call = {.arena = arena, .type_data = resource.data};
        tf_change change = {.prior = &tf_null,
                            .config = state_from(&resource, usual_config, each->config)};
        if (each->state) {
            change.prior = state_from(&resource, usual_state, each->state);
            assert_true(resource.upgrade(&change.prior, &call, 0));
        }
        /* The CLI proposes the configuration, with prior values for what is computed and unset. */
        change.planned = change.config;
        for (const tf_attribute *one = resource.schema.attributes; one->name; one++)
            if (one->flags & TF_COMPUTED && tf_is_null(tf_get(change.config, one->name)))
                change.planned =
                    tf_with(arena, change.planned, one->name, tf_get(change.prior, one->name));
        tf_plan(&call, &resource, &change);

        assert_includes(each->name, change.planned, each->planned);
        assert_says(each->name, &call, each->says);
        if (each->replace ? !tf_get(change.replace, each->replace)->truth
                          : tf_change_replaces(&change))
            fail_msg("%s: replaces %s", each->name, tf_json_print(arena, change.replace));
    }
}

TEST(a_pools_plan) {
    // clang-format off
    const plan_case cases[] = {
        {"a create takes the default count", NULL, "{}",
         "{'id':'?','desired_server_count':1,'max_hourly_cost':0.01}", NULL, NULL},
        {"an autoscaled create has no count", NULL, "{'autoscaling':{'max_nodes':4}}",
         "{'desired_server_count':null,'max_hourly_cost':0.04}", NULL, NULL},
        {"an unset count keeps the live one", "{}", "{}",
         "{'desired_server_count':3,'last_updated':'then'}", NULL, NULL},
        {"noise in a bid is no change", "{}", "{'bid_price':0.0100000000001}",
         "{'bid_price':0.01,'last_updated':'then'}", NULL, NULL},
        {"a patch makes statuses unknown", "{}", "{'bid_price':0.02}",
         "{'id':'p','won_count':'?','last_updated':'?','max_hourly_cost':0.06}", NULL, NULL},
        {"a setting of the provider's own does not", "{}", "{'wait_until_ready':true}",
         "{'won_count':3,'last_updated':'then'}", NULL, NULL},
        {"nor does an empty map for none", "{}", "{'labels':{}}",
         "{'labels':{},'last_updated':'then'}", NULL, NULL},
        {"without autoscaling the count is Spot's to say",
         "{'autoscaling':{'max_nodes':4},'desired_server_count':null}", "{}",
         "{'desired_server_count':'?','max_hourly_cost':'?'}", NULL, NULL},
        {"a new class replaces", "{}", "{'server_class':'large'}", "{}", "server_class", NULL},
        {"an unknown class replaces", "{}", "{'server_class':'?'}", "{}", "server_class", NULL},
    };
    // clang-format on
    run_cases(&spot_spotnodepool,
              "{" POOL "," WRITTEN ",'id':'p','desired_server_count':3,'won_count':3}",
              "{" POOL "}", cases, TF_COUNT(cases));
}

TEST(a_cloudspaces_plan) {
    // clang-format off
    const plan_case cases[] = {
        {"a create leaves the version to apply", NULL, "{}",
         "{'cloudspace_name':'prod','cni':'calico','kubernetes_version':'?'}", NULL, NULL},
        {"either name will do", "{}", "{'name':null,'cloudspace_name':'prod'}",
         "{'name':'prod','last_updated':'then'}", NULL, NULL},
        {"a new name replaces", "{}", "{'name':'next'}", "{}", "name", "cni (now cilium)"},
        {"a default never resets a live value", "{}", "{}", "{'cni':'cilium'}", NULL, NULL},
        {"what state lacks is not replaced on a guess", "{'cni':null}", "{'cni':'calico'}",
         "{'cni':'calico'}", NULL, NULL},
        {"protection refuses a replacement", "{'deletion_protection':true}", "{'cni':'calico'}",
         "{}", "cni", "deletion_protection = true"},
        {"gen1 does not become gen2", "{'deployment_type':'gen1'}", "{'deployment_type':'gen2'}",
         "{}", "deployment_type", "is gen1"},
        {"a new webhook version is a write", "{'preemption_webhook_wo_version':1}",
         "{'preemption_webhook_wo':'https://a/','preemption_webhook_wo_version':2}",
         "{'preemption_webhook_wo':null,'last_updated':'?'}", NULL, NULL},
    };
    // clang-format on
    run_cases(&spot_cloudspace,
              "{" CLUSTER "," WRITTEN ",'id':'prod','cni':'cilium','kubernetes_version':'1.33.0'}",
              "{" CLUSTER "}", cases, TF_COUNT(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_pools_plan), CASE(a_cloudspaces_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
