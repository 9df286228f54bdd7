/* What the organisation has, for adopting it. What an object lacks is null, never a default. */
#include "api/cache/search_cache.h"
#include "api/spot/pools.h"
#include "features/feature_list.h"
#include "features/pricing/current_cost.h"
#include "sources/lookup.h"
#include "tfplugin6/decimal.h"

/* An attribute of the list: a field that a feature already describes. Tables end at NULL. */
typedef struct {
    const spot_feature *feature;
    const char *name;
} column;

static const column cloudspace_columns[] = {
    {&spot_region, "region"},
    {&spot_kubernetes_version, "kubernetes_version"},
    {&spot_kubernetes_version, "current_kubernetes_version"},
    {&spot_cni, "cni"},
    {&spot_ha_control_plane, "hacontrol_plane"},
    {&spot_gpu_support, "gpu_enabled"},
    {&spot_deployment_type, "deployment_type"},
    {&spot_webhook, "preemption_webhook"},
    {&spot_control_plane, "phase"},
    {&spot_control_plane, "api_server_endpoint"},
    {0},
};

static const column pool_columns[] = {
    {&spot_pool_key, "key"},
    {&spot_current_cost, "created_at"},
    {&spot_in_cloudspace, "cloudspace_name"},
    {&spot_server_class, "server_class"},
    {&spot_server_count, "desired_server_count"},
    {&spot_bidding, "bid_price"},
    {&spot_autoscaling, "autoscaling"},
    {&spot_autopilot, "total_vcpus"},
    {&spot_autopilot, "budget_per_hour"},
    {&spot_autopilot, "vcpus_per_node"},
    {&spot_node_metadata, "labels"},
    {&spot_node_metadata, "annotations"},
    {&spot_node_metadata, "taints"},
    {0},
};

// clang-format off
#define NAME_FIELD \
    STATUS_FIELD("name", TF_STRING, "metadata.name", "Its name, which is also its import ID.")

static const spot_field own_cloudspace_fields[] = {NAME_FIELD, {0}};

static const spot_field own_pool_fields[] = {
    NAME_FIELD,
    STATUS_FIELD("kind", TF_STRING, "kind", "`spot`, `on-demand` or `autopilot`."),
    NULLABLE_FIELD("nodegroup", TF_STRING, SPOT_GROUP_PATH, "Key of the node group that owns it."),
    STATUS_FIELD("won_count", TF_NUMBER, "won", "Number of servers won or reserved."),
    NULLABLE_FIELD("current_hourly_cost", TF_NUMBER, "cost",
                   "What they cost now, in US dollars an hour; null if their price cannot be read."),
    {0},
};

static const spot_field cloudspaces_fields[] = {
    {.name = "cloudspaces", .type = TF_LIST, .flags = COMPUTED,
     .doc = "The cloudspaces, but for those that are being deleted."},
    NAMES_FIELD("Names of the cloudspaces."),
    {0},
};

static const spot_field nodepools_fields[] = {
    {.name = "nodepools", .type = TF_LIST, .flags = COMPUTED,
     .doc = "The pools, but for those that Autopilot owns or that are being deleted."},
    {.name = "cloudspace_name", .type = TF_STRING, .flags = OPTIONAL,
     .doc = "Only this cloudspace's pools."},
    NAMES_FIELD("Names of the pools."),
    {.name = "total_hourly_cost", .type = TF_NUMBER, .flags = COMPUTED,
     .doc = "The sum of their `current_hourly_cost`; null if any of those is."},
    {0},
};
// clang-format on

/* A copy of `table` with room for `more` fields. */
static spot_field *copy_of(tf_arena *arena, const spot_field *table, size_t more) {
    size_t count = spot_count_fields(table);
    spot_field *copy = TF_NEW(arena, spot_field, count + more + 1);
    for (size_t i = 0; i < count; i++) copy[i] = table[i];
    return copy;
}

/* `table`, whose first field is the list, with the fields of that list's items filled in. */
static const spot_field *with_columns(tf_arena *arena, const spot_field *table,
                                      const spot_field *own, const column *columns) {
    size_t count = 0;
    while (columns[count].feature) count++;
    spot_field *items = copy_of(arena, own, count), *added = items + spot_count_fields(own);
    for (size_t i = 0; i < count; i++) {
        added[i] = *spot_find_field(columns[i].feature->fields, columns[i].name);
        added[i].absent = &tf_null;
    }
    spot_field *fields = copy_of(arena, table, 0);
    fields[0].fields = items;
    return fields;
}

static const spot_field *build_cloudspaces_fields(tf_arena *arena) {
    return with_columns(arena, cloudspaces_fields, own_cloudspace_fields, cloudspace_columns);
}

static const spot_field *build_nodepools_fields(tf_arena *arena) {
    return with_columns(arena, nodepools_fields, own_pool_fields, pool_columns);
}

static bool is_adoptable(const tf_value *object, const void *cloudspace) {
    return (tf_is_empty(cloudspace) || tf_equal(cloudspace, tf_dig(object, "spec.cloudSpace"))) &&
           !spot_is_being_deleted(object) && !spot_is_autopilot_child(object);
}

static bool add_adoptable(tf_builder *found, spot_op *op, const char *plural, const char *kind,
                          const tf_value *cloudspace) {
    spot_collection collection = {.plural = plural, .namespace = op->namespace};
    spot_result all =
        spot_search(&op->api, collection, SPOT_AFTER_OWN_WRITES, is_adoptable, cloudspace);
    if (all.status != SPOT_OK)
        return spot_fail(op, tf_format(op->arena, "list %s", plural), all, NULL);
    for (size_t i = 0; i < all.body->count; i++)
        tf_push(found,
                tf_with(op->arena, all.body->items[i].value, "kind", tf_string(op->arena, kind)));
    return true;
}

static bool read_cloudspaces(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    tf_builder found = {.arena = op.arena};
    if (!spot_connect(&op, &tf_null) || !add_adoptable(&found, &op, "cloudspaces", NULL, &tf_null))
        return false;
    *state =
        spot_with_objects(&op, *state, "cloudspaces", build_cloudspaces_fields(op.arena)->fields,
                          tf_build(&found, TF_LIST));
    return *state;
}

/* Returns the total. */
static const tf_value *add_costs(tf_builder *pools, const spot_op *op) {
    const char *total = "0";
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value, *cost = spot_hourly_cost_of(op, pool);
        total = total && cost->text ? tf_decimal_add(op->arena, total, cost->text) : NULL;
        pool = tf_with(op->arena, pool, "won", tf_integer(op->arena, spot_servers_held(pool)));
        pools->items[i].value = tf_with(op->arena, pool, "cost", cost);
    }
    return tf_number(op->arena, total);
}

static bool read_nodepools(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    tf_builder found = {.arena = op.arena};
    const tf_value *cloudspace = tf_get(*state, "cloudspace_name");
    if (!spot_connect(&op, &tf_null) ||
        !add_adoptable(&found, &op, "spotnodepools", "spot", cloudspace) ||
        !add_adoptable(&found, &op, "ondemandnodepools", "on-demand", cloudspace) ||
        !add_adoptable(&found, &op, "autopilotnodepools", "autopilot", cloudspace))
        return false;
    *state = tf_with(op.arena, *state, "total_hourly_cost", add_costs(&found, &op));
    *state = spot_with_objects(&op, *state, "nodepools", build_nodepools_fields(op.arena)->fields,
                               tf_build(&found, TF_LIST));
    return *state;
}

const spot_source spot_cloudspaces_source = {.name = "spot_cloudspaces",
                                             .doc = "Lists the organisation's cloudspaces.",
                                             .build_fields = build_cloudspaces_fields,
                                             .read = read_cloudspaces};

const spot_source spot_nodepools_source = {
    .name = "spot_nodepools",
    .doc = "Lists the organisation's node pools of all three kinds. What a pool lacks is null.",
    .build_fields = build_nodepools_fields,
    .read = read_nodepools};
