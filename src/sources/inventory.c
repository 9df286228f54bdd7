/* What the organisation has, for adopting it. What an object lacks is null, never a default. */
#include "lookup.h"
#include "money.h"

// clang-format off
static const spot_field cloudspace_fields[] = {
    STATUS_ROW("name", TF_STRING, "metadata.name", "Its name, which is also its import ID."),
    NULLABLE_ROW("region", TF_STRING, "spec.region", "Its region."),
    NULLABLE_ROW("kubernetes_version", TF_STRING, "spec.kubernetesVersion", "Kubernetes version."),
    NULLABLE_ROW("cni", TF_STRING, "spec.cni", "Network plugin."),
    NULLABLE_ROW("hacontrol_plane", TF_BOOL, "spec.HAControlPlane", "Whether it has HA."),
    NULLABLE_ROW("gpu_enabled", TF_BOOL, "spec.gpuEnabled", "Whether it supports GPU servers."),
    NULLABLE_ROW("deployment_type", TF_STRING, "spec.deploymentType", "`gen1` or `gen2`."),
    NULLABLE_ROW("preemption_webhook", TF_STRING, "spec.webhook", "Its pre-emption webhook."),
    NULLABLE_ROW("phase", TF_STRING, "status.phase", "Spot's phase for it."),
    NULLABLE_ROW("api_server_endpoint", TF_STRING, "status.APIServerEndpoint", "Host of its API."),
    {0},
};

static const spot_field cloudspaces_fields[] = {
    NAMES_ROW("Names of the cloudspaces."),
    {.name = "cloudspaces", .type = TF_LIST, .fields = cloudspace_fields, .flags = COMPUTED,
     .doc = "The cloudspaces, but for those that are being deleted."},
    {0},
};

static const tf_value *if_enabled(tf_arena *arena, const tf_value *raw, const tf_value *pool) {
    (void)arena, (void)pool;
    return tf_get(raw, "enabled")->truth ? raw : &tf_null;
}
static const spot_codec autoscaling_codec = {.decode = if_enabled};

static const spot_field bound_fields[] = {
    STATUS_ROW("min_nodes", TF_NUMBER, "minNodes", "Fewest nodes."),
    STATUS_ROW("max_nodes", TF_NUMBER, "maxNodes", "Most nodes."),
    {0},
};

static const spot_field node_size_fields[] = {
    NULLABLE_ROW("min", TF_NUMBER, "min", "Fewest vCPUs in a node."),
    NULLABLE_ROW("max", TF_NUMBER, "max", "Most vCPUs in a node."),
    {0},
};

static const spot_field taint_fields[] = {
    STATUS_ROW("key", TF_STRING, "key", "The taint's key."),
    NULLABLE_ROW("value", TF_STRING, "value", "The taint's value."),
    STATUS_ROW("effect", TF_STRING, "effect", "The taint's effect."),
    {0},
};

#define NULLABLE_GROUP(attribute, value_type, path, text, ...) \
    {.name = (attribute), .type = (value_type), .flags = COMPUTED, .api = (path), \
     .absent = &tf_null, .doc = (text), __VA_ARGS__}

static const spot_field pool_fields[] = {
    STATUS_ROW("name", TF_STRING, "metadata.name", "Its name, which is also its import ID."),
    STATUS_ROW("kind", TF_STRING, "kind", "`spot`, `on-demand` or `autopilot`."),
    NULLABLE_ROW("cloudspace_name", TF_STRING, "spec.cloudSpace", "Its cloudspace."),
    NULLABLE_ROW("server_class", TF_STRING, "spec.serverClass", "Class of its servers."),
    NULLABLE_ROW("desired_server_count", TF_NUMBER, "spec.desired", "Number of servers wanted now."),
    PRICE_ROW("bid_price", "spec.bidPrice", "A spot pool's bid."),
    NULLABLE_GROUP("autoscaling", TF_OBJECT, "spec.autoscaling", "Bounds, if autoscaling is on.",
                   .fields = bound_fields, .codec = &autoscaling_codec),
    NULLABLE_ROW("total_vcpus", TF_NUMBER, "spec.vcpu.total", "An Autopilot pool's vCPUs."),
    PRICE_ROW("budget_per_hour", "spec.budgetPerHour", "An Autopilot pool's budget."),
    NULLABLE_GROUP("vcpus_per_node", TF_OBJECT, "spec.vcpuPerNode",
                   "An Autopilot pool's bounds on a node's size.", .fields = node_size_fields),
    NULLABLE_GROUP("labels", TF_MAP, "spec.customLabels", "Node labels.", .element = TF_STRING),
    NULLABLE_GROUP("annotations", TF_MAP, "spec.customAnnotations", "Node annotations.",
                   .element = TF_STRING),
    NULLABLE_GROUP("taints", TF_LIST, "spec.customTaints", "Node taints.", .fields = taint_fields),
    {0},
};

static const spot_field nodepools_fields[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = OPTIONAL,
     .doc = "Only this cloudspace's pools."},
    NAMES_ROW("Names of the pools."),
    {.name = "nodepools", .type = TF_LIST, .fields = pool_fields, .flags = COMPUTED,
     .doc = "The pools, but for those that Autopilot owns or that are being deleted."},
    {0},
};
// clang-format on

static bool add_adoptable(tf_builder *found, spot_op *op, const char *plural, const char *kind,
                          const tf_value *cloudspace) {
    spot_result all = spot_list(&op->api, (spot_collection){plural, op->namespace});
    if (all.status != SPOT_OK)
        return spot_fail(op, tf_format(op->arena, "list %s", plural), all, NULL);
    for (size_t i = 0; i < all.body->count; i++) {
        const tf_value *object = all.body->items[i].value;
        bool wanted =
            tf_is_empty(cloudspace) || tf_equal(cloudspace, tf_dig(object, "spec.cloudSpace"));
        if (wanted && spot_is_adoptable(object))
            tf_push(found, tf_with(op->arena, object, "kind", tf_string(op->arena, kind)));
    }
    return true;
}

static bool read_cloudspaces(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    tf_builder found = {.arena = op.arena};
    return spot_connect(&op, &tf_null) &&
           add_adoptable(&found, &op, "cloudspaces", NULL, &tf_null) &&
           (*state = spot_with_rows(&op, *state, "cloudspaces", cloudspace_fields,
                                    tf_build(&found, TF_LIST)));
}

static bool read_nodepools(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    tf_builder found = {.arena = op.arena};
    const tf_value *cloudspace = tf_get(*state, "cloudspace_name");
    return spot_connect(&op, &tf_null) &&
           add_adoptable(&found, &op, "spotnodepools", "spot", cloudspace) &&
           add_adoptable(&found, &op, "ondemandnodepools", "on-demand", cloudspace) &&
           add_adoptable(&found, &op, "autopilotnodepools", "autopilot", cloudspace) &&
           (*state =
                spot_with_rows(&op, *state, "nodepools", pool_fields, tf_build(&found, TF_LIST)));
}

const spot_source spot_cloudspaces_source = {.name = "spot_cloudspaces",
                                             .doc = "Lists the organisation's cloudspaces.",
                                             .fields = cloudspaces_fields,
                                             .read = read_cloudspaces};

const spot_source spot_nodepools_source = {
    .name = "spot_nodepools",
    .doc = "Lists the organisation's node pools of all three kinds. What a pool lacks is null.",
    .fields = nodepools_fields,
    .read = read_nodepools};
