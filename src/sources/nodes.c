#include <inttypes.h>
#include <string.h>

#include "api/cache/search_cache.h"
#include "api/cluster/nodes.h"
#include "api/spot/pools.h"
#include "api/wording.h"
#include "engine/names.h"
#include "engine/wait.h"
#include "sources/lookup.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field address_fields[] = {
    STATUS_FIELD("type", TF_STRING, "type", "Such as `InternalIP`, `ExternalIP` or `Hostname`."),
    STATUS_FIELD("address", TF_STRING, "address", "The address."),
    {0},
};

static const spot_field node_fields[] = {
    STATUS_FIELD("name", TF_STRING, "metadata.name", "The node's name."),
    NULLABLE_FIELD("pool", TF_STRING, "summary.pool", "Name of its spot or on-demand pool."),
    NULLABLE_FIELD("server_class", TF_STRING, "summary.class", "Class of its server."),
    NULLABLE_FIELD("server_type", TF_STRING, "summary.type", "`spot` or `ondemand`."),
    STATUS_FIELD("ready", TF_BOOL, "summary.ready", "Whether it is Ready."),
    STATUS_FIELD("cordoned", TF_BOOL, "spec.unschedulable", "Whether it takes no new pods."),
    NULLABLE_FIELD("internal_ip", TF_STRING, "summary.InternalIP", "Its first internal address."),
    NULLABLE_FIELD("external_ip", TF_STRING, "summary.ExternalIP", "Its first external address."),
    {.name = "addresses", .type = TF_LIST, .fields = address_fields, .flags = COMPUTED,
     .api = "status.addresses", .doc = "All of its addresses."},
    {0},
};

static const spot_field timeout_fields[] = {
    {.name = "read", .type = TF_STRING, .flags = OPTIONAL, .validate = tf_validate_duration,
     .doc = "How long to wait for the control plane and `min_ready`. The default is `60m`."},
    {0},
};

static const spot_field fields[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = REQUIRED,
     .doc = "The cloudspace. Pass `spot_cloudspace.NAME.id`, so that it is made first."},
    {.name = "pool", .type = TF_STRING, .flags = OPTIONAL, .validate = spot_validate_name,
     .doc = "Only the nodes of the spot, on-demand or Autopilot pool with this `id`."},
    {.name = "nodegroup", .type = TF_STRING, .flags = OPTIONAL, .validate = tf_validate_not_empty,
     .conflicts_with = TF_NAMES("pool"),
     .doc = "Only the nodes of the node group with this `id` or `key`."},
    {.name = "min_ready", .type = TF_NUMBER, .flags = OPTIONAL, .validate = tf_validate_count,
     .doc = "Wait until `ready_count` is this many. Every plan waits for that too."},
    {.name = "timeouts", .type = TF_OBJECT, .fields = timeout_fields, .flags = OPTIONAL,
     .doc = "Limits on waits."},
    NAMES_FIELD("Names of the nodes."),
    {.name = "ready_count", .type = TF_NUMBER, .flags = COMPUTED,
     .doc = "How many can take pods: Ready, not cordoned, past their start-up taints, and with any GPUs registered."},
    {.name = "nodes", .type = TF_LIST, .fields = node_fields, .flags = COMPUTED,
     .doc = "The nodes."},
    {0},
};
// clang-format on

static const tf_value *with_summary(tf_arena *arena, const tf_value *node) {
    const tf_value *summary =
        TF_MAP_OF(arena, {"pool", tf_string(arena, spot_label_of(node, SPOT_POOL_LABEL))},
                  {"class", tf_string(arena, spot_label_of(node, SPOT_CLASS_LABEL))},
                  {"type", tf_string(arena, spot_label_of(node, SPOT_TYPE_LABEL))},
                  {"ready", tf_bool(spot_is_ready(node))});
    const tf_value *addresses = tf_dig(node, "status.addresses");
    for (size_t i = 0; i < addresses->count; i++) {
        const char *type = tf_text(tf_get(addresses->items[i].value, "type"));
        if (type && tf_is_null(tf_get(summary, type)))
            summary = tf_with(arena, summary, type, tf_get(addresses->items[i].value, "address"));
    }
    return tf_with(arena, node, "summary", summary);
}

/* `wanted` has the group's id or key, and its cloudspace. */
static bool is_of_group(const tf_value *pool, const void *wanted) {
    const char *id = tf_text(tf_get(wanted, "nodegroup")), *slash = strrchr(id, '/');
    return tf_text_equal(spot_group_of(pool), slash ? slash + 1 : id) &&
           tf_equal(tf_dig(pool, "spec.cloudSpace"), tf_get(wanted, "cloudspace_name"));
}

static spot_result list_group_nodes(const spot_op *op, const spot_api *api,
                                    const spot_cluster *cluster, const tf_value *config) {
    spot_result all = spot_list_nodes(api, cluster, &tf_null);
    if (all.status != SPOT_OK) return all;
    tf_builder nodes = {.arena = op->arena};
    for (int on_demand = 0; on_demand < 2; on_demand++) {
        spot_collection collection = {.plural = on_demand ? "ondemandnodepools" : "spotnodepools",
                                      .namespace = op->namespace};
        spot_result pools =
            spot_search(api, collection, SPOT_AFTER_OWN_WRITES, is_of_group, config);
        if (pools.status != SPOT_OK) return pools;
        for (size_t i = 0; i < pools.body->count; i++) {
            const tf_value *pool = pools.body->items[i].value;
            if (on_demand) pool = spot_with_unlabelled_nodes(api, collection, pool);
            for (size_t j = 0; j < all.body->count; j++)
                if (spot_is_node_of(op->arena, all.body->items[j].value, pool))
                    tf_push(&nodes, all.body->items[j].value);
        }
    }
    return spot_success(tf_build(&nodes, TF_LIST));
}

static spot_result list_nodes(const spot_op *op, const tf_value *cloudspace,
                              const tf_value *config) {
    const tf_value *pool_name = tf_get(config, "pool");
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_cluster cluster;
    spot_result result = spot_open_cluster(&cluster, &api, cloudspace);
    if (result.status != SPOT_OK) return result;
    if (tf_text(tf_get(config, "nodegroup"))) return list_group_nodes(op, &api, &cluster, config);
    if (tf_is_null(pool_name)) return spot_list_nodes(&api, &cluster, &tf_null);
    /* An Autopilot pool's nodes carry the names of the pools that it made. */
    result = spot_get(&api,
                      (spot_collection){.plural = "autopilotnodepools", .namespace = op->namespace},
                      pool_name->text);
    if (result.status == SPOT_NOT_FOUND)
        result = spot_success(tf_with_path(op->arena, &tf_null, "metadata.name", pool_name));
    return result.status == SPOT_OK ? spot_list_nodes(&api, &cluster, result.body) : result;
}

/* Once enough nodes are Ready, this puts them into the state that `context` points to. */
static const char *progress(spot_op *op, const tf_value *cloudspace, const void *context) {
    const tf_value **state = *(const tf_value **const *)context;
    spot_result nodes = list_nodes(op, cloudspace, *state);
    if (nodes.status == SPOT_NO_CA) {
        spot_fail_to(op, "read the nodes of", nodes, NULL);
        return NULL;
    }
    if (nodes.status != SPOT_OK)
        return tf_format(op->arena, "had nodes that could not be read (%s)", nodes.message);
    int64_t ready = 0, wanted = spot_count_at(*state, "min_ready");
    spot_phrases problems = {.arena = op->arena};
    tf_builder summarised = {.arena = op->arena};
    for (size_t i = 0; i < nodes.body->count; i++) {
        const char *problem = spot_node_problem(&op->api, nodes.body->items[i].value, &tf_null);
        if (problem)
            spot_add_phrase(&problems, "%s (%s)", spot_name_of(nodes.body->items[i].value),
                            problem);
        ready += !problem;
        tf_push(&summarised, with_summary(op->arena, nodes.body->items[i].value));
    }
    if (ready < wanted)
        return tf_format(op->arena, "had %" PRId64 " of %s Ready%s%s", ready,
                         spot_counted(op->arena, wanted, "node"),
                         problems.count ? ". Not usable: " : "", spot_join_phrases(&problems));
    const tf_value *read =
        spot_with_objects(op, *state, "nodes", node_fields, tf_build(&summarised, TF_LIST));
    if (read)
        *state = tf_clone(op->call->arena,
                          tf_with(op->arena, read, "ready_count", tf_integer(op->arena, ready)));
    return NULL;
}

static bool read_nodes(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    spot_set_deadline(&op, spot_deadline(*state, "read", 60 * TF_MINUTE));
    const tf_value *cloudspace =
        spot_find_cloudspace(&op, tf_text(tf_get(*state, "cloudspace_name")));
    if (!cloudspace) return false;
    spot_wait wait = spot_wait_until(&op, cloudspace, op.deadline, progress, &state);
    if (call->failed || wait.end == SPOT_WAIT_DONE) return !call->failed;
    if (wait.end == SPOT_WAIT_INTERRUPTED)
        return spot_fail_to(&op, "wait for", spot_interrupted(), NULL);
    if (wait.lost_sight || spot_is_gone(wait.last_poll))
        return spot_fail_to(&op, "wait for", wait.last_poll, NULL);
    return tf_error(call, TF_AT("min_ready"), "The nodes are not Ready",
                    "When timeouts.read ran out, the %s %s. Allow more time, and check that its "
                    "pools' bids win.",
                    spot_subject(&op), wait.how_far);
}

const spot_source spot_nodes_source = {.name = "spot_nodes",
                                       .doc = "A cloudspace's nodes, from its own Kubernetes API. "
                                              "It waits until the control plane is up.",
                                       .fields = fields,
                                       .kind = &spot_cloudspace_lookup,
                                       .read = read_nodes};
