#include "features/pool/drain_setting.h"

#include "api/http/url.h"
#include "engine/plan_marker.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/pool/node_health.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "drain_before_delete", .type = TF_BOOL, .flags = PROVIDER_ONLY,
     .default_value = &tf_false,
     .doc = "Before the pool is deleted, cordon its nodes and evict their pods, a quarter of each "
            "workload at a time, within `timeouts.delete`. It must be applied before the change "
            "that deletes the pool. The default is `false`."},
    {0},
};
// clang-format on

/* Terraform deletes a pool before its cloudspace, in a process that has not seen that yet. So the
 * pool's plan passes on what it saw. */
static const char outlook_key[] = "cloudspace_outlook";

bool spot_drains(const spot_op *op, const tf_value *state) {
    return spot_get_if_declared(op, state, fields[0].name)->truth;
}

static spot_cloudspace_outlook outlook_of(const spot_op *op, const char *cloudspace,
                                          bool looks_like_destroy) {
    spot_planned_action action = spot_action_for(op, op->kind->parent.plural, cloudspace);
    if (action == SPOT_REPLACED || action == SPOT_DESTROYED) return SPOT_CLOUDSPACE_GOES;
    return looks_like_destroy && action == SPOT_UNSEEN ? SPOT_CLOUDSPACE_MAY_GO
                                                       : SPOT_CLOUDSPACE_STAYS;
}

/* The destroy command plans a pool before its cloudspace, and refreshes nothing in that process. */
void spot_pass_outlook_on(spot_op *op, const tf_change *change, bool will_drain) {
    const char *cloudspace = tf_text(tf_get(change->prior, op->kind->parent.attribute));
    bool destroys = op->plan.type == SPOT_PLAN_DESTROY;
    spot_cloudspace_outlook outlook = SPOT_CLOUDSPACE_STAYS;
    if (will_drain && op->plan.type != SPOT_PLAN_UPDATE) {
        if (destroys) spot_await_parent_plan(op, cloudspace);
        outlook = outlook_of(op, cloudspace, destroys && op->plan.phase == SPOT_PHASE_UNKNOWN);
    }
    if (outlook == SPOT_CLOUDSPACE_MAY_GO) spot_mark_destroy_plan(op);
    tf_private_set(op->call, outlook_key,
                   outlook == SPOT_CLOUDSPACE_STAYS ? &tf_null : tf_integer(op->arena, outlook));
}

spot_cloudspace_outlook spot_outlook_for_delete(const spot_op *op, const char *cloudspace) {
    /* Pulumi plans in the same process, and its destroy plans nothing. */
    if (!spot_plans_deletes(op)) return outlook_of(op, cloudspace, !op->run->has_planned);
    int64_t outlook = SPOT_CLOUDSPACE_STAYS;
    tf_as_integer(&outlook, tf_private_get(op->call, outlook_key));
    if (outlook != SPOT_CLOUDSPACE_MAY_GO) return (spot_cloudspace_outlook)outlook;
    switch (spot_plan_for_parent(op, cloudspace)) {
    case SPOT_PARENT_GOES: return SPOT_CLOUDSPACE_GOES;
    case SPOT_PARENT_STAYS: return SPOT_CLOUDSPACE_STAYS;
    default: return SPOT_CLOUDSPACE_MAY_GO;
    }
}

/* A killed drain leaves its cordons, and if the change is then undone, no apply would lift them. */
static void warn_of_cordons(spot_op *op, const tf_change *change) {
    if (op->plan.phase == SPOT_APPLYING) return;
    const tf_value *nodes =
        spot_nodes_advisory(op, tf_text(tf_get(change->prior, op->kind->parent.attribute))).body;
    const tf_value *pool = NULL;
    const char *names = "";
    int64_t count = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        const tf_value *node = nodes->items[i].value;
        if (!spot_is_left_cordoned(node) || !spot_is_name(spot_name_of(node))) continue;
        if (!pool) pool = spot_get_advisory(op, op->kind->plural, op->name);
        if (spot_is_node_of(op->arena, node, pool))
            names = tf_format(op->arena, "%s%s%s", names, count++ ? " " : "", spot_name_of(node));
    }
    if (count)
        tf_warning(op->call, NULL, "A drain left nodes cordoned",
                   "An earlier run began to drain the %s, and did not finish. It left %s out of "
                   "service for new pods and load balancers. To put that right, run:\n\n%s",
                   spot_subject(op), spot_counted(op->arena, count, "node"),
                   spot_uncordon_commands(op->arena, names));
}

/* The most servers that the settings allow, or -1 if that is not known. */
static int64_t most_servers(const spot_op *op, const tf_value *state) {
    const tf_value *bounds = spot_get_if_declared(op, state, "autoscaling");
    const tf_value *most = tf_is_null(bounds)
                               ? spot_get_if_declared(op, state, "desired_server_count")
                               : tf_get(bounds, "max_nodes");
    int64_t number = -1;
    tf_as_integer(&number,
                  tf_is_null(most) ? spot_get_if_declared(op, state, "total_vcpus") : most);
    return number || tf_is_null(bounds) ? number : -1;
}

static void warn_of_shrinking(spot_op *op, const tf_change *change) {
    int64_t after = most_servers(op, change->planned), now = most_servers(op, change->prior);
    if (!tf_is_null(spot_get_if_declared(op, change->prior, "autoscaling")))
        now = after == now ? after : spot_count_at(change->prior, "won_count");
    if (after >= 0 && after < now)
        tf_warning(op->call, TF_AT(fields[0].name),
                   "Nodes that a smaller pool loses are not drained",
                   "Spot chooses which servers of the %s go, so their pods end with no drain. To "
                   "drain them, add a smaller pool, and then remove this one.",
                   spot_subject(op));
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (tf_is_null(change->prior)) return;
    bool drained = spot_drains(op, change->prior), drains = spot_drains(op, change->planned);
    spot_pass_outlook_on(op, change, drained);
    if (op->plan.type == SPOT_PLAN_UPDATE && (drained || drains)) warn_of_cordons(op, change);
    if (op->plan.type == SPOT_PLAN_UPDATE && drains) warn_of_shrinking(op, change);
    if (op->plan.type == SPOT_PLAN_REPLACE && drains && !drained)
        spot_warn_of_risk(
            op, TF_AT(fields[0].name), "The old pool will not be drained",
            "A pool is deleted by the settings in its state, and the %s does not have "
            "drain_before_delete there. Apply that by itself first, and then this change.",
            spot_subject(op));
}

const spot_feature spot_drain = {.fields = fields, .check_plan = check_plan};
