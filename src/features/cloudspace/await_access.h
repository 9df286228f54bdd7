/* For the features and sources that hand out a kubeconfig. */
#pragma once

#include "api/cluster/cluster_access.h"
#include "engine/operation.h"

/* As spot_find_cluster_access, waiting out a "not now". False after reporting a failure. */
bool spot_await_access(spot_cluster_access *access, spot_op *op, const tf_value *cloudspace);
