/* For the features and sources that hand out a kubeconfig. */
#ifndef SPOT_FEATURES_CLOUDSPACE_AWAIT_ACCESS_H
#define SPOT_FEATURES_CLOUDSPACE_AWAIT_ACCESS_H

#include "api/cluster/cluster_access.h"
#include "engine/kind.h"

/* As spot_find_cluster_access, waiting out a "not now". False after reporting a failure. */
bool spot_await_access(spot_cluster_access *access, spot_op *op, const tf_value *cloudspace);

#endif
