/* Nodes and pods, in a cloudspace's own Kubernetes API. The arena owns the results. */
#pragma once

#include "api/kube/objects.h"

#define SPOT_POOL_LABEL "nodepool.ngpc.rxt.io/name"
#define SPOT_CLASS_LABEL "servers.ngpc.rxt.io/class"
#define SPOT_TYPE_LABEL "servers.ngpc.rxt.io/type"

/* `cloudspace` is an API object. The result is SPOT_TRANSIENT until it has an endpoint, and
 * SPOT_NO_CA if there is no way to verify it. */
spot_result spot_open_cluster(spot_cluster *cluster, const spot_api *api,
                              const tf_value *cloudspace);

/* The nodes of `pool`, an API object, or with null all of the cluster's. */
spot_result spot_list_nodes(const spot_api *api, const spot_cluster *cluster, const tf_value *pool);
/* NULL if the node lacks the label. */
const char *spot_node_label(const tf_value *node, const char *label);
bool spot_node_is_ready(const tf_value *node);
/* Ready, not cordoned and not being deleted. */
bool spot_node_takes_pods(const tf_value *node);

spot_result spot_list_pods(const spot_api *api, const spot_cluster *cluster, const char *node);
/* One try. A disruption budget refuses with HTTP 429. */
spot_result spot_evict_pod(const spot_api *api, const spot_cluster *cluster, const tf_value *pod);
