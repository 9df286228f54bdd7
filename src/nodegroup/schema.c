/* The spot_nodegroup resource: its attributes, and the two kinds of pool that it makes. */
#include "nodegroup/schema.h"

#include "engine/money.h"
#include "engine/names.h"
#include "features/feature_list.h"
#include "features/replacement/pool_key.h"
#include "nodegroup/callbacks.h"
#include "nodegroup/choices.h"
#include "nodegroup/rollout_settings.h"

// clang-format off
#define TIMEOUT_FIELD(step, text) \
    {.name = (step), .type = TF_STRING, .flags = OPTIONAL, .validate = tf_validate_duration, \
     .doc = (text)}

static const spot_field timeout_fields[] = {
    TIMEOUT_FIELD("create", "How long to wait for the first nodes. The default is `2h`."),
    TIMEOUT_FIELD("update", "How long a change may take, a whole rollout too. The default is `4h`."),
    TIMEOUT_FIELD("delete", "How long the drain of a removal may take, by default `2h`; and the "
                            "deletion of each pool, by default `20m`."),
    {0},
};

static const spot_field pool_fields[] = {
    {.name = "name", .type = TF_STRING, .flags = COMPUTED, .doc = "The pool's name, a UUID."},
    {.name = "uid", .type = TF_STRING, .flags = COMPUTED, .doc = "Spot's unique ID for it."},
    {.name = "server_class", .type = TF_STRING, .flags = COMPUTED, .doc = "Class of its servers."},
    {.name = "on_demand", .type = TF_BOOL, .flags = COMPUTED, .doc = "Whether it is on-demand."},
    {.name = "role", .type = TF_STRING, .flags = COMPUTED,
     .doc = "`starting`, `serving`, `retiring` or `deleting`; or `adopted`, until the first apply "
            "after a move or an import."},
    {.name = "won_count", .type = TF_NUMBER, .flags = COMPUTED,
     .doc = "Number of servers won or reserved."},
    {0},
};

static const spot_field own_fields[] = {
    {.name = "id", .type = TF_STRING, .flags = STABLE, .doc = "`CLOUDSPACE/KEY`."},
    {.name = "namespace", .type = TF_STRING, .flags = STABLE,
     .doc = "Namespace of the organisation that owns the group."},
    {.name = "cloudspace_name", .type = TF_STRING, .flags = REQUIRED,
     .validate = spot_validate_label,
     .doc = "The group's cloudspace. Changing it replaces the group."},
    {.name = "key", .type = TF_STRING, .flags = REQUIRED, .validate = spot_validate_key,
     .doc = "Your own name for the group, unique among the cloudspace's pools and groups. Letters, "
            "digits, `.`, `_` and `-`, 63 at most. It cannot change while the group has nodes."},
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED, .validate = spot_validate_name,
     .doc = "Class of its servers, such as `gp.vs1.medium-dfw`. Changing it rotates the nodes."},
    {.name = "bid_price", .type = TF_NUMBER, .flags = OPTIONAL, .validate = spot_validate_bid,
     .doc = "The most to pay, in US dollars per server-hour, with at most three decimals. Set this "
            "or `on_demand`."},
    {.name = "on_demand", .type = TF_BOOL, .flags = OPTIONAL,
     .doc = "Use servers at a fixed price, which Spot does not take back. Changing it rotates the "
            "nodes. They do not autoscale: with `autoscaling`, the group holds its count, within "
            "those bounds."},
    {.name = "fallbacks", .type = TF_LIST, .fields = spot_fallback_fields, .flags = OPTIONAL,
     .doc = "Other servers to use, in order, when Spot refuses a choice, its bid loses or its "
            "nodes do not come. The group stays on a choice for as long as that serves."},
    {.name = "desired_server_count", .type = TF_NUMBER, .flags = OPTIONAL,
     .validate = tf_validate_count,
     .doc = "Number of servers wanted. 0 drains and deletes the pool, and keeps the group. With "
            "neither this nor `autoscaling`, the group keeps its count, and a new one gets 1."},
    {.name = "rotation_trigger", .type = TF_STRING, .flags = OPTIONAL,
     .doc = "Any text. Changing it rotates the nodes."},
    {.name = "rollout", .type = TF_OBJECT, .fields = spot_rollout_fields, .flags = OPTIONAL,
     .doc = "How old nodes are drained, and how long a choice is waited for."},
    {.name = "timeouts", .type = TF_OBJECT, .fields = timeout_fields, .flags = OPTIONAL,
     .doc = "Limits on waits."},
    {.name = "pools", .type = TF_LIST, .fields = pool_fields, .flags = COMPUTED,
     .doc = "The group's pools: one, but more during a rollout, and none at a count of 0."},
    {.name = "max_hourly_cost", .type = TF_NUMBER, .flags = COMPUTED,
     .doc = "The bid, or the on-demand price, of the dearest choice, times the largest number of "
            "servers; null if that number has no bound. During a rollout, the old pool is billed too."},
    {0},
};

static const tf_attribute identity_attributes[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = TF_REQUIRED,
     .description = "The group's cloudspace."},
    {.name = "key", .type = TF_STRING, .flags = TF_REQUIRED, .description = "The group's key."},
    {.name = "namespace", .type = TF_STRING, .flags = TF_OPTIONAL,
     .description = "Namespace of the organisation. By default, the token's."},
    {0},
};

static const tf_attribute list_attributes[] = {
    {.name = "cloudspace_name", .type = TF_STRING, .flags = TF_OPTIONAL,
     .description = "List only those of this cloudspace."},
    {0},
};

#define IN_CLOUDSPACE \
    .parent = {.attribute = "cloudspace_name", .plural = "cloudspaces", .noun = "cloudspace", \
               .label = "ngpc.rxt.io/cloudspace"}
/* A pool resource's features, less those that guess at a replacement. */
#define MEMBER_POOL(...) \
    .noun = "pool", IN_CLOUDSPACE, \
    .features = FEATURES(&spot_in_cloudspace, &spot_deletion_protection, &spot_server_class, \
        __VA_ARGS__, &spot_needs_gpu_support, &spot_node_metadata, &spot_shortfall, \
        &spot_wait_out_upgrade)

static const spot_kind spot_member = {
    .type_name = "spot_spotnodepool", .api_kind = "SpotNodePool", .plural = "spotnodepools",
    MEMBER_POOL(&spot_bidding, &spot_bid_checks, &spot_server_count, &spot_no_zero, &spot_autoscaling,
                &spot_one_autoscaler),
};

static const spot_kind on_demand_member = {
    .type_name = "spot_ondemandnodepool", .api_kind = "OnDemandNodePool",
    .plural = "ondemandnodepools", MEMBER_POOL(&spot_reservation),
};

/* Only the fields of these features are used. */
static const spot_kind description = {
    .type_name = "spot_nodegroup", .noun = "node group", .plural = "nodegroups", IN_CLOUDSPACE,
    .fields = own_fields,
    .features = FEATURES(&spot_autoscaling, &spot_node_metadata, &spot_deletion_protection),
};
// clang-format on

static bool validate(tf_call *call, const tf_value *config) {
    return spot_validate_choices(call, config) && spot_autoscaling.validate(call, config);
}

/* An identity may never change, so a group has none until its adopted pool is marked. */
static const tf_value *identify(tf_call *call, const tf_value *state) {
    if (!tf_text(tf_get(state, "id")) || spot_is_adopting(state)) return &tf_null;
    return TF_MAP_OF(call->arena, {"cloudspace_name", tf_get(state, "cloudspace_name")},
                     {"key", tf_get(state, "key")}, {"namespace", tf_get(state, "namespace")});
}

tf_resource spot_nodegroup_resource(tf_arena *arena) {
    spot_group_kinds *kinds = TF_NEW(arena, spot_group_kinds, 1);
    *kinds = (spot_group_kinds){*spot_kind_assemble(arena, &description),
                                spot_kind_assemble(arena, &spot_member),
                                spot_kind_assemble(arena, &on_demand_member)};
    /* A group is no API object, so it does without the uid that ends a kind's fields. */
    spot_field *fields = (spot_field *)kinds->group.fields;
    fields[spot_count_fields(fields) - 1] = (spot_field){0};
    return (tf_resource){
        .name = description.type_name,
        .schema = {.description =
                       "Kubernetes nodes, spot or on-demand, of which anything can change while "
                       "applications stay up. The group owns its pools: to rotate its nodes, it "
                       "makes a new pool, waits until that can take pods, and then drains and "
                       "deletes the old one.",
                   .attributes = spot_attributes_of(arena, fields)},
        .data = kinds,
        .create = spot_create_group,
        .read = spot_read_group,
        .update = spot_update_group,
        .destroy = spot_destroy_group,
        .validate = validate,
        .plan = spot_plan_group,
        .upgrade = spot_upgrade_group,
        .move = spot_move_to_group,
        .import = spot_import_group,
        .identity.attributes = identity_attributes,
        .identify = identify,
        .list = spot_list_groups,
        .list_schema = {.description = "Lists the node groups that have a pool.",
                        .attributes = list_attributes},
    };
}
