/* Spot is reported to refuse a pool that may have no servers. */
#include <string.h>

#include "features/feature_list.h"
#include "features/replacement/pool_replacement.h"
#include "tfplugin6/text.h"

/* A node group makes Kubernetes nodes, so it is no way out for a VM pool. */
static const char *way_out(const spot_op *op) {
    return tf_text_equal(op->kind->parent.plural, "vmcloudspaces")
               ? "Give it 1 or more, or remove the pool."
               : "Give it 1 or more. To run no nodes for a while, use a spot_nodegroup with "
                 "desired_server_count = 0. Or remove the pool.";
}

static void report(spot_op *op, const char *attribute, const char *what) {
    spot_report_certain_refusal(
        op, attribute, "Spot refuses a pool of no servers",
        tf_format(op->arena, "Spot is reported to refuse %s. %s", what, way_out(op)));
}

static bool has_no_minimum(const spot_op *op, const tf_value *state) {
    const tf_value *bounds = spot_get_if_declared(op, state, "autoscaling"),
                   *least = tf_get(bounds, "min_nodes");
    return tf_is_present(bounds) && (tf_is_null(least) || tf_equal(least, &tf_zero));
}

static bool has_count_of_zero(const spot_op *op, const tf_value *state) {
    return tf_equal(tf_get(state, "desired_server_count"), &tf_zero) &&
           tf_is_null(spot_get_if_declared(op, state, "autoscaling"));
}

/* The plan shows the old pool's count, which only a pool with a key inherits. */
static bool gets_default_count(const spot_op *op, const tf_change *change) {
    return op->plan.replaces && tf_is_null(tf_get(change->config, "desired_server_count")) &&
           tf_is_null(spot_get_if_declared(op, change->config, "key"));
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (op->plan.type == SPOT_PLAN_REPLACE_AGAIN) return;
    const tf_value *kept = op->plan.replaces ? &tf_null : change->prior;
    if (has_count_of_zero(op, change->planned) && !has_count_of_zero(op, kept) &&
        !gets_default_count(op, change))
        report(op, "desired_server_count", "a count of 0");
    if (has_no_minimum(op, change->planned) && !has_no_minimum(op, kept))
        report(op, "autoscaling", "a min_nodes that is 0 or left out");
}

static spot_refusal explain_refusal(spot_op *op, const tf_value *written, const char *message) {
    (void)written;
    bool is_about_zero =
        (strstr(message, "desired") || strstr(message, "inNodes")) && strstr(message, "than 0");
    return (spot_refusal){.advice = is_about_zero ? way_out(op) : NULL};
}

const spot_feature spot_no_zero = {.check_plan = check_plan, .explain_refusal = explain_refusal};
