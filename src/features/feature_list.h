/* The behaviours that kinds are made of. Each is in the file of its name, or of its subject. */
#ifndef SPOT_FEATURES_FEATURE_LIST_H
#define SPOT_FEATURES_FEATURE_LIST_H

#include "engine/kind.h"

/* For any kind. */
extern const spot_feature spot_chosen_name, spot_deletion_protection, spot_region,
    spot_wait_out_upgrade, spot_wait_until_ready, spot_webhook;

/* For cloudspaces. */
extern const spot_feature spot_cloudspace_loss, spot_cloudspace_names, spot_cni, spot_control_plane,
    spot_deployment_type, spot_gpu_support, spot_ha_control_plane, spot_inline_kubeconfig,
    spot_kubernetes_version, spot_write_only_webhook;

/* For pools: what they are, what they cost, and how they are replaced. */
extern const spot_feature spot_autopilot, spot_autopilot_children, spot_autoscaling,
    spot_generated_name, spot_in_cloudspace, spot_lookup_by_key, spot_needs_gpu_support,
    spot_node_metadata, spot_node_readiness, spot_one_autoscaler, spot_pool_key, spot_reservation,
    spot_server_class, spot_server_count, spot_servers_won, spot_shortfall;
extern const spot_feature spot_bid_checks, spot_bidding, spot_current_cost, spot_max_cost,
    spot_on_demand_price;
extern const spot_feature spot_drain, spot_follows_parent, spot_key_check, spot_node_loss,
    spot_pool_replacement, spot_rollback, spot_succession, spot_twin_pools, spot_unfinished_rollout;

/* For virtual machines. */
extern const spot_feature spot_ssh_key, spot_user_data, spot_vm_servers;

/* The parent of a kind that has spot_in_cloudspace. */
// clang-format off
#define SPOT_CLOUDSPACE_PARENT \
    {.attribute = "cloudspace_name", .plural = "cloudspaces", .noun = "cloudspace", \
     .label = "ngpc.rxt.io/cloudspace"}
// clang-format on

#endif
