/* The behaviours that kinds are made of. Each is in the file of its name, or of its subject. */
#pragma once

#include "engine/operation.h"

/* common/ */
extern const spot_feature spot_chosen_name, spot_deletion_protection, spot_region,
    spot_wait_out_upgrade, spot_wait_until_ready, spot_webhook;

/* cloudspace/ */
extern const spot_feature spot_cloudspace_health, spot_cloudspace_loss, spot_cloudspace_names,
    spot_cni, spot_control_plane, spot_deployment_type, spot_gpu_support, spot_ha_control_plane,
    spot_inline_kubeconfig, spot_kubernetes_version, spot_needs_gpu_support,
    spot_write_only_webhook;
void spot_list_pools_to_adopt(spot_op *op);

/* pool/ */
extern const spot_feature spot_autopilot, spot_autoscaling, spot_drain, spot_follows_parent,
    spot_generated_name, spot_in_cloudspace, spot_no_zero, spot_node_metadata, spot_node_readiness,
    spot_one_autoscaler, spot_reservation, spot_server_class, spot_server_count, spot_shortfall;
bool spot_forbid_owned_pool(tf_call *call, const tf_value *pool);
/* False after reporting that one of the pools that hold a key is a node group's. */
bool spot_check_no_group_has_key(spot_op *op, const tf_value *holders);
/* For a plan that turns autoscaling on for the pool, or the node group, with `key`, which may be
 * NULL. Names what else in the cloudspace autoscales or is planned to, or returns NULL. */
const char *spot_other_autoscaler(const spot_op *op, const char *cloudspace, const char *key);
void spot_warn_of_other_autoscaler(spot_op *op, const char *other);

/* pricing/ */
extern const spot_feature spot_bid_checks, spot_bidding, spot_current_cost, spot_max_cost,
    spot_on_demand_price, spot_servers_won;

/* replacement/ */
extern const spot_feature spot_key_check, spot_node_loss, spot_pool_key, spot_pool_replacement,
    spot_succession, spot_twin_pools, spot_unfinished_rollout;
extern const spot_workflows spot_pool_workflows;

/* vm/ */
extern const spot_feature spot_ssh_key, spot_user_data, spot_vm_servers;

// clang-format off
/* Makes a kind a pool, with these features beside those that every pool has. */
#define SPOT_POOL(...) \
    .must_be_ready = true, .workflows = &spot_pool_workflows, \
    .features = FEATURES(&spot_generated_name, &spot_deletion_protection, &spot_follows_parent, \
        &spot_pool_key, &spot_key_check, &spot_succession, &spot_unfinished_rollout, \
        &spot_current_cost, &spot_shortfall, &spot_wait_until_ready, __VA_ARGS__, \
        &spot_pool_replacement, &spot_node_loss, &spot_twin_pools)
/* The same, for a pool of Kubernetes nodes. */
#define SPOT_NODE_POOL(...) \
    SPOT_POOL(&spot_in_cloudspace, __VA_ARGS__, &spot_node_metadata, &spot_node_readiness, \
              &spot_drain, &spot_wait_out_upgrade), \
    .parent = {.attribute = "cloudspace_name", .plural = "cloudspaces", .noun = "cloudspace", \
               .label = "ngpc.rxt.io/cloudspace"}
// clang-format on
