#include "features/feature_list.h"
#include "kinds/kinds.h"

static const spot_field bid_fields[] = {
    STATUS_FIELD("bid_name", TF_STRING, "bidName", "Name of the pool."),
    STATUS_FIELD("won_count", TF_NUMBER, "wonCount", "Number of servers won."),
    {0},
};

static const spot_field allocation_fields[] = {
    STATUS_FIELD("bid_name", TF_STRING, "bidName", "Name of the pool."),
    STATUS_FIELD("server_class", TF_STRING, "serverClassName", "Class of the servers."),
    STATUS_FIELD("count", TF_NUMBER, "count", "Number of servers."),
    {0},
};

static const spot_field server_fields[] = {
    STATUS_FIELD("name", TF_STRING, "serverName", "The server's name."),
    STATUS_FIELD("ip_address", TF_STRING, "IP", "Its address; empty until it has one."),
    STATUS_FIELD("server_class", TF_STRING, "serverClassName", "Its class."),
    STATUS_FIELD("server_type", TF_STRING, "serverType", "Such as `spot`."),
    STATUS_FIELD("role", TF_STRING, "clusterRole", "Its role in the cluster."),
    STATUS_FIELD("state", TF_STRING, "state", "Spot's state for it."),
    {0},
};

static const spot_field condition_fields[] = {
    STATUS_FIELD("type", TF_STRING, "type", "What the condition is about."),
    STATUS_FIELD("status", TF_STRING, "status", "`True`, `False` or `Unknown`."),
    STATUS_FIELD("reason", TF_STRING, "reason", "The reason, in one word."),
    STATUS_FIELD("message", TF_STRING, "message", "The reason, in full."),
    STATUS_FIELD("severity", TF_STRING, "severity", "How bad it is."),
    STATUS_FIELD("last_transition_time", TF_STRING, "lastTransitionTime", "When it last changed."),
    {0},
};

// clang-format off
static const spot_field fields[] = {
    {.name = "spotnodepool_ids", .type = TF_LIST, .element = TF_STRING, .flags = STABLE,
     .api = "spec.bidRequests", .doc = "Names of its spot node pools."},
    {.name = "bids", .type = TF_SET, .fields = bid_fields, .flags = STABLE, .api = "status.bids",
     .doc = "What each pool has won."},
    {.name = "pending_allocations", .type = TF_SET, .fields = allocation_fields, .flags = STABLE,
     .api = "status.pendingAllocations", .doc = "Servers that are won but not yet assigned."},

    {.name = "ondemandnodepool_ids", .type = TF_LIST, .element = TF_STRING,
     .flags = COMPUTED | DATA_SOURCE_ONLY, .api = "spec.onDemandRequests",
     .doc = "Names of its on-demand node pools."},
    {.name = "servers", .type = TF_LIST, .fields = server_fields,
     .flags = COMPUTED | DATA_SOURCE_ONLY, .api = "status.assignedServers",
     .doc = "The servers that Spot has assigned to it."},
    {.name = "conditions", .type = TF_LIST, .fields = condition_fields,
     .flags = COMPUTED | DATA_SOURCE_ONLY, .api = "status.conditions",
     .doc = "Spot's conditions for it."},
    {0},
};
// clang-format on

const spot_kind spot_cloudspace = {
    .type_name = "spot_cloudspace",
    .noun = "cloudspace",
    .doc = "A Kubernetes cluster. It is ready once its Kubernetes API is up, at the wanted "
           "version. Unsetting `kubernetes_version`, `cni`, `hacontrol_plane`, `gpu_enabled` or "
           "`deployment_type` keeps the live value.",
    .api_kind = "CloudSpace",
    .plural = "cloudspaces",
    .fields = fields,
    .features =
        FEATURES(&spot_cloudspace_names, &spot_deletion_protection, &spot_region,
                 &spot_wait_out_upgrade, &spot_kubernetes_version, &spot_cni,
                 &spot_ha_control_plane, &spot_gpu_support, &spot_deployment_type, &spot_webhook,
                 &spot_write_only_webhook, &spot_wait_until_ready, &spot_control_plane,
                 &spot_cloudspace_health, &spot_cloudspace_loss, &spot_inline_kubeconfig),
    .explain_name_conflict = spot_list_pools_to_adopt,
    .name_argument = "cloudspace_name",
    .ignored_in_data_source = (const char *const[]){"preemption_webhook", NULL},
};
