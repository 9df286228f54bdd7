#include "cloudspace.h"
#include "kinds.h"
#include "rows.h"
#include "tfplugin6/text.h"

static const char *const cnis[] = {"calico", "cilium", "byocni", NULL};
static const char *const generations[] = {"gen1", "gen2", NULL};
static const tf_value calico = TF_STRING_CONSTANT("calico"), gen2 = TF_STRING_CONSTANT("gen2");

/* Go writes a time that was never set as year 1. */
static const tf_value *decode_time(tf_arena *arena, const tf_value *raw, const tf_value *object) {
    (void)arena, (void)object;
    return tf_text(raw) && tf_text_starts_with(raw->text, "0001-") ? &tf_null : raw;
}
static const spot_codec time_codec = {.decode = decode_time};

static const spot_field bid_fields[] = {
    STATUS_ROW("bid_name", TF_STRING, "bidName", "Name of the pool."),
    STATUS_ROW("won_count", TF_NUMBER, "wonCount", "Number of servers won."),
    {0},
};

static const spot_field allocation_fields[] = {
    STATUS_ROW("bid_name", TF_STRING, "bidName", "Name of the pool."),
    STATUS_ROW("server_class", TF_STRING, "serverClassName", "Class of the servers."),
    STATUS_ROW("count", TF_NUMBER, "count", "Number of servers."),
    {0},
};

// clang-format off
static const spot_field fields[] = {
    {.name = "name", .type = TF_STRING, .flags = OPTIONAL | COMPUTED,
     .doc = "The cloudspace's name: lowercase letters, digits and hyphens, 63 at most. Changing it "
            "replaces the cloudspace."},
    {.name = "cloudspace_name", .type = TF_STRING, .flags = OPTIONAL | COMPUTED,
     .validate = spot_validate_label, .doc = "The same as `name`. Set either, or both alike."},
    REGION_ROW,
    {.name = "kubernetes_version", .type = TF_STRING, .flags = DEFAULTED,
     .api = "spec.kubernetesVersion", .validate = spot_validate_version,
     .doc = "Kubernetes version, such as `1.33.0`. A new cloudspace gets the newest. It upgrades "
            "in place, and cannot be lowered."},
    {.name = "cni", .type = TF_STRING, .flags = DEFAULTED | REPLACE, .default_value = &calico,
     .api = "spec.cni", .one_of = cnis,
     .doc = "Network plugin: `calico`, which a new cloudspace gets, `cilium` or `byocni`."},
    {.name = "hacontrol_plane", .type = TF_BOOL, .flags = DEFAULTED, .default_value = &tf_false,
     .api = "spec.HAControlPlane", .absent = &tf_false,
     .doc = "Whether the control plane is highly available. A new cloudspace gets `false`."},
    {.name = "gpu_enabled", .type = TF_BOOL, .flags = DEFAULTED | REPLACE,
     .default_value = &tf_false, .api = "spec.gpuEnabled",
     .doc = "Whether the cloudspace supports GPU servers. A new one gets `false`."},
    {.name = "deployment_type", .type = TF_STRING, .flags = DEFAULTED | REPLACE,
     .default_value = &gen2, .api = "spec.deploymentType", .one_of = generations,
     .doc = "Platform generation. A new cloudspace is `gen2`, and a `gen1` one cannot become that."},
    WEBHOOK_ROW(SOURCE_SETTABLE),
    /* Not SENSITIVE: it is never shown, and a new mark would plan an update on old state. */
    {.name = "preemption_webhook_wo", .type = TF_STRING,
     .flags = OPTIONAL | TF_WRITE_ONLY, .validate = spot_validate_webhook,
     .doc = "`preemption_webhook`, kept out of state and plan files. Needs "
            "`preemption_webhook_wo_version`, and Terraform or OpenTofu 1.11."},
    {.name = "preemption_webhook_wo_version", .type = TF_NUMBER, .flags = OPTIONAL,
     .doc = "Change this to send `preemption_webhook_wo` again."},
    WAIT_ROW("the Kubernetes API is up, at the wanted version"),
    {.name = "deletion_protection", .type = TF_BOOL, .flags = LOCAL, .default_value = &tf_false,
     .doc = "Refuse to destroy or replace the cloudspace. The default is `false`."},

    {.name = "api_server_endpoint", .type = TF_STRING, .flags = STABLE,
     .api = "status.APIServerEndpoint",
     .doc = "Host of the Kubernetes API; empty until the control plane is up."},
    {.name = "first_ready_timestamp", .type = TF_STRING, .flags = STABLE,
     .api = "status.firstReadyTimestamp", .codec = &time_codec, .absent = &tf_null,
     .doc = "When the cloudspace was first ready; null until then."},
    STATUS_ROW("phase", TF_STRING, "status.phase", "Spot's phase for it, such as `Ready`."),
    STATUS_ROW("health", TF_STRING, "status.health", "Spot's view of its health."),
    {.name = "spotnodepool_ids", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED,
     .api = "spec.bidRequests", .doc = "Names of its spot node pools."},
    {.name = "bids", .type = TF_SET, .fields = bid_fields, .flags = COMPUTED, .api = "status.bids",
     .doc = "What each pool has won."},
    {.name = "pending_allocations", .type = TF_SET, .fields = allocation_fields, .flags = COMPUTED,
     .api = "status.pendingAllocations", .doc = "Servers that are won but not yet assigned."},

    {.name = "ondemandnodepool_ids", .type = TF_LIST, .element = TF_STRING,
     .flags = COMPUTED | SOURCE_ONLY, .api = "spec.onDemandRequests",
     .doc = "Names of its on-demand node pools."},
    {.name = "reason", .type = TF_STRING, .flags = COMPUTED | SOURCE_ONLY, .api = "status.reason",
     .doc = "Spot's reason for the phase."},
    {.name = "kubeconfig", .type = TF_STRING, .flags = COMPUTED | SENSITIVE | SOURCE_ONLY,
     .doc = "A kubeconfig; empty until the control plane is up. `spot_kubeconfig` waits for it."},
    {.name = "user", .type = TF_STRING, .flags = COMPUTED | SOURCE_ONLY,
     .doc = "The kubeconfig's user."},
    {.name = "token", .type = TF_STRING, .flags = COMPUTED | SENSITIVE | SOURCE_ONLY,
     .doc = "That user's token."},
    {0},
};
// clang-format on

const spot_kind spot_cloudspace = {
    .type_name = "spot_cloudspace",
    .noun = "cloudspace",
    .doc = "A Kubernetes cluster. Unsetting `kubernetes_version`, `cni`, `hacontrol_plane`, "
           "`gpu_enabled` or `deployment_type` keeps the live value.",
    .api_kind = "CloudSpace",
    .plural = "cloudspaces",
    .fields = fields,
    .name_argument = "cloudspace_name",
    .validate = spot_cloudspace_validate,
    .plan = spot_cloudspace_plan_names,
    .review = spot_cloudspace_review,
    .after_read = spot_cloudspace_hide_webhook,
    .shape_edit = spot_cloudspace_shape_webhook,
    .before_write = spot_cloudspace_choose_version,
    .complete_object = spot_cloudspace_complete_object,
    .explain_refusal = spot_cloudspace_explain_refusal,
    .is_settled = spot_cloudspace_is_settled,
    .judge_wait = spot_cloudspace_judge_wait,
    .complete_source = spot_cloudspace_add_kubeconfig,
};
