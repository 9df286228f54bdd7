/* What the three forms of spot_kubeconfig share. Results belong to the call's arena. */
#pragma once

#include "api/cluster/cluster_access.h"
#include "engine/operation.h"

#define SPOT_CONTROL_PLANE_TIMEOUT (90 * TF_MINUTE)

bool spot_validate_exec(tf_call *call, const tf_value *config);
/* The program that `raw` runs for its token, or NULL. */
const char *spot_token_command(tf_arena *arena, const tf_value *config);

/* Waits, until the operation's deadline, for the cloudspace's control plane. Returns the
 * cloudspace, or NULL after reporting why not. */
const tf_value *spot_await_control_plane(spot_cluster_access *access, spot_op *op, const char *id);
/* `state`, with each result that it lacks. */
const tf_value *spot_with_kubeconfig(spot_op *op, const tf_value *state,
                                     const spot_cluster_access *access);
