/* A cloudspace's own Kubernetes API. The arena owns the results. */
#pragma once

#include "api/kube/objects.h"

/* `cloudspace` is an API object. The result is SPOT_TRANSIENT until it has an endpoint, and
 * SPOT_NO_CA if there is no way to verify it. */
spot_result spot_open_cluster(spot_cluster *cluster, const spot_api *api,
                              const tf_value *cloudspace);

/* The condition of that type in a node's or a pod's status, or null. */
const tf_value *spot_condition_of(const tf_value *object, const char *type);
bool spot_is_ready(const tf_value *object);
