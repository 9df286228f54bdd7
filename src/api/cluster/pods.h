/* A cluster's pods, and who owns them. The arena owns the results. */
#pragma once

#include "api/cluster/cluster.h"

/* A pod, or what owns one. */
typedef struct {
    const char *api_version, *kind, *namespace, *name, *uid;
} spot_reference;

spot_reference spot_reference_to_pod(tf_arena *arena, const tf_value *pod);
/* The Deployment, or else the controller, that will make the pod again. For a bare pod, itself. It
 * borrows from `pod`. */
spot_reference spot_workload_of(tf_arena *arena, const tf_value *pod);
/* `owner` is its spot_workload_of. */
bool spot_needs_no_eviction(const tf_value *pod, spot_reference owner);
/* SPOT_NOT_FOUND if it has been deleted. */
spot_result spot_read_workload(const spot_api *api, const spot_cluster *cluster,
                               spot_reference workload);

typedef enum { SPOT_EVICT, SPOT_DELETE, SPOT_DELETE_AT_ONCE } spot_removal;
/* One try, which never reaches a later pod of the same name. A pod that is gone is a success. Only
 * an eviction honours disruption budgets. */
spot_result spot_remove_pod(const spot_api *api, const spot_cluster *cluster, spot_reference pod,
                            spot_removal how);
/* The words of the budget that refused an eviction, or NULL for any other result. */
const char *spot_budget_refusal(spot_result result);
