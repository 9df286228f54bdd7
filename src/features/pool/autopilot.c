/* A number of vCPUs, for which Spot chooses the classes and the bids. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "api/spot/catalogue.h"
#include "api/spot/pools.h"
#include "api/wording.h"
#include "engine/money.h"
#include "engine/names.h"
#include "engine/patch.h"
#include "engine/risk.h"
#include "features/common/region.h"
#include "features/feature_list.h"
#include "features/pool/shortfall.h"
#include "tfplugin6/text.h"

static const char *const memory_ratios[] = {"any", "2", "4", "8", NULL};
static const tf_value any = TF_STRING_CONSTANT("any");
static const tf_value lowest_price = TF_STRING_CONSTANT("LowestPrice");

static bool validate_bounds(tf_call *call, const tf_path *path, const tf_value *bounds) {
    int64_t most = spot_count_at(bounds, "max");
    return !most || spot_count_at(bounds, "min") <= most ||
           tf_error(call, path, "Invalid node size", "In vcpus_per_node, min is more than max.");
}

#define VCPU_COUNT .is_whole = true, .at_least = "1", .at_most = "2147483647"

// clang-format off
static const spot_field node_size_fields[] = {
    {.name = "min", .type = TF_NUMBER, .flags = OPTIONAL, .api = "min", VCPU_COUNT,
     .doc = "Fewest vCPUs in a node."},
    {.name = "max", .type = TF_NUMBER, .flags = OPTIONAL, .api = "max", VCPU_COUNT,
     .doc = "Most vCPUs in a node."},
    {0},
};

static const spot_field allocation_fields[] = {
    STATUS_FIELD("server_class", TF_STRING, "serverClass", "Class of the servers."),
    STATUS_FIELD("spotnodepool", TF_STRING, "spotNodePool", "The pool that Autopilot made for them."),
    STATUS_FIELD("desired_nodes", TF_NUMBER, "desiredNodes", "Number of nodes wanted."),
    STATUS_FIELD("won_nodes", TF_NUMBER, "wonNodes", "Number of nodes won."),
    STATUS_FIELD("vcpus_per_node", TF_NUMBER, "vcpuPerNode", "vCPUs in each node."),
    PRICE_FIELD("bid_price", "bidPricePerHour", "Autopilot's bid, in US dollars per server-hour."),
    PRICE_FIELD("market_price", "marketPricePerHour", "The class's market price."),
    {0},
};

// clang-format on

// clang-format off
static const spot_field fields[] = {
    {.name = "region", .type = TF_STRING, .flags = DEFAULTED | REPLACE, .api = "spec.region",
     .inherit = "spec.region", .validate = spot_validate_name,
     .doc = "The pool's region.",
     .usage = "It must be the cloudspace's, which a new pool gets."},
    {.name = "total_vcpus", .type = TF_NUMBER, .flags = REQUIRED, .api = "spec.vcpu.total",
     VCPU_COUNT,
     .doc = "vCPUs to keep, a multiple of the smallest node that is allowed."},
    {.name = "budget_per_hour", .type = TF_NUMBER, .flags = REQUIRED, .api = "spec.budgetPerHour",
     .codec = &spot_price_codec, .validate = spot_validate_positive,
     .doc = "Ceiling on all of the pool's bids together, in US dollars an hour."},
    {.name = "vcpus_per_node", .type = TF_OBJECT, .fields = node_size_fields, .flags = OPTIONAL,
     .api = "spec.vcpuPerNode", .validate = validate_bounds, .doc = "Bounds on a node's size."},
    {.name = "memory_per_vcpu", .type = TF_STRING, .flags = DEFAULTED, .default_value = &any,
     .api = "spec.memoryPerVCPU", .one_of = memory_ratios,
     .doc = "GB of memory for each vCPU: `2`, `4`, `8` or `any`.",
     .usage = "A new pool gets `any`."},
    {.name = "allocation_strategy", .type = TF_STRING, .flags = DEFAULTED,
     .default_value = &lowest_price, .api = "spec.allocationStrategy",
     .validate = tf_validate_not_empty,
     .doc = "How classes are chosen.",
     .usage = "A new pool gets `LowestPrice`, the only one known."},
    STATUS_FIELD("phase", TF_STRING, "status.phase", "Spot's phase for it."),
    STATUS_FIELD("managed_vcpus", TF_NUMBER, "status.managedVCPUs", "vCPUs that it holds now."),
    {.name = "allocations", .type = TF_LIST, .fields = allocation_fields, .flags = COMPUTED,
     .api = "status.allocations", .doc = "What Autopilot has chosen."},
    {0},
};
// clang-format on

static void check_total(spot_op *op, const tf_change *change) {
    const tf_value *bounds = tf_get(change->planned, "vcpus_per_node");
    int64_t total = spot_count_at(change->planned, "total_vcpus"),
            most = spot_count_at(bounds, "max");
    bool is_new = op->plan.replaces || tf_is_present(spot_newly_planned(change, "total_vcpus")) ||
                  !tf_equal(bounds, tf_get(change->prior, "vcpus_per_node"));
    if (!total || !is_new || op->plan.type == SPOT_PLAN_REPLACE_AGAIN ||
        !tf_is_wholly_known(bounds))
        return;
    const tf_value *classes = spot_fetch_advisory(op, spot_server_classes);
    const char *region = tf_text(tf_get(change->planned, "region"));
    if (!region) region = spot_parent_region(op, change);

    int64_t smallest = 0;
    for (size_t i = 0; i < classes->count; i++) {
        const tf_value *class = classes->items[i].value;
        int64_t size = 0;
        tf_as_integer(&size,
                      tf_number(op->arena, spot_price_at(op->arena, class, "spec.resources.cpu")));
        if (region && !tf_text_equal(region, tf_text(tf_dig(class, "spec.region")))) continue;
        if (size < 1 || size < spot_count_at(bounds, "min") || (most && size > most)) continue;
        if (total % size == 0) return;
        if (!smallest || size < smallest) smallest = size;
    }
    if (smallest)
        spot_warn_of_risk(
            op, TF_AT("total_vcpus"), "No node size divides the total",
            "Spot may refuse %" PRId64
            " vCPUs, or not reach them. The smallest node that the pool allows has %" PRId64
            ": set total_vcpus to a multiple of that.",
            total, smallest);
    else if (classes->count)
        spot_warn_of_risk(op, TF_AT("vcpus_per_node"), "No node size divides the total",
                          "No class in the region has a size within vcpus_per_node.");
}

/* After a change of the node size, the status may still show what Autopilot chose before. */
static bool fits_spec(tf_arena *arena, const tf_value *allocation, const tf_value *pool) {
    int64_t vcpus = spot_count_at(allocation, "vcpuPerNode"),
            most = spot_count_at(pool, "spec.vcpuPerNode.max");
    if (!vcpus || !spot_count_at(allocation, "desiredNodes")) return true;
    if (vcpus < spot_count_at(pool, "spec.vcpuPerNode.min") || (most && vcpus > most)) return false;
    const char *ratio = spot_price_in(arena, tf_dig(pool, "spec.memoryPerVCPU"));
    const char *memory = spot_price_in(arena, tf_get(allocation, "memoryGBPerNode"));
    /* Classes have a little under the round figure: 15 GB for 4 vCPUs counts as 4 each. */
    return !ratio || !memory ||
           fabs(strtod(memory, NULL) / (double)vcpus / strtod(ratio, NULL) - 1) < 0.25;
}

static void warn_of_new_size(spot_op *op, const tf_change *change) {
    if (op->plan.type != SPOT_PLAN_UPDATE ||
        (tf_equal(tf_get(change->prior, "vcpus_per_node"),
                  tf_get(change->planned, "vcpus_per_node")) &&
         tf_is_null(spot_newly_planned(change, "memory_per_vcpu"))))
        return;
    const tf_value *wanted = spot_new_object(op, change->planned);
    const tf_value *allocations =
        tf_dig(spot_get_advisory(op, op->kind->plural, op->name), "status.allocations");
    int64_t misfits = 0;
    for (size_t i = 0; i < allocations->count; i++)
        if (!fits_spec(op->arena, allocations->items[i].value, wanted))
            misfits += spot_count_at(allocations->items[i].value, "wonNodes");
    if (misfits)
        tf_warning(op->call, NULL, "This change takes nodes away",
                   "The %s has %s of another size, which Autopilot may remove before new ones are "
                   "ready.",
                   spot_subject(op), spot_counted(op->arena, misfits, "node"));
}

static void check_plan(spot_op *op, const tf_change *change) {
    check_total(op, change);
    warn_of_new_size(op, change);
    const char *region = tf_text(tf_get(change->config, "region"));
    bool is_new = op->plan.replaces || tf_is_present(spot_newly_planned(change, "region"));
    if (region && is_new && op->plan.type != SPOT_PLAN_REPLACE_AGAIN)
        spot_check_parent_region(op, change, "region", "The pool", region);
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *pool) {
    (void)change;
    if (!spot_check_server_cap(op, pool)) return NULL;
    int64_t total = spot_count_at(pool, "spec.vcpu.total"),
            managed = spot_count_at(pool, "status.managedVCPUs");
    int64_t target = spot_count_at(pool, "status.targetVCPUs");
    /* Whole nodes may add up to more. Only the target tells that from an old status. */
    bool has_total = target ? target == total && managed >= total : managed == total;
    if (!has_total || spot_servers_held(pool) != spot_servers_wanted(pool))
        return tf_format(op->arena,
                         "held %" PRId64 " of %" PRId64 " vCPUs, and %" PRId64 " of %" PRId64
                         " servers",
                         managed, total, spot_servers_held(pool), spot_servers_wanted(pool));
    const tf_value *allocations = tf_dig(pool, "status.allocations");
    for (size_t i = 0; i < allocations->count; i++)
        if (!fits_spec(op->arena, allocations->items[i].value, pool))
            return "still had servers of another size";
    return NULL;
}

static void report_wait_result(spot_op *op, const tf_value *pool, const char *how_far) {
    tf_error(op->call, TF_AT("total_vcpus"), "The pool did not get its vCPUs",
             "When the wait ended, the %s %s. %s Raise budget_per_hour, allow more sizes of node, "
             "or allow more time under timeouts.",
             spot_subject(op), how_far, spot_quote_status(op, pool));
}

const spot_feature spot_autopilot = {
    .fields = fields,
    .check_plan = check_plan,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
