#include "features/cloudspace/await_access.h"

#include "api/kube/refusal.h"
#include "engine/wait.h"

bool spot_await_access(spot_cluster_access *access, spot_op *op, const tf_value *cloudspace) {
    spot_refusal_retries retries = {.deadline = op->deadline ? op->deadline
                                                             : tf_now() + SPOT_DEFAULT_TIMEOUT};
    spot_result result;
    do {
        result = spot_find_cluster_access(access, &op->api, cloudspace);
        if (result.status == SPOT_OK) return true;
    } while (spot_means_not_now(result) && spot_retry_refusal(&retries, spot_not_now));
    return spot_fail_to(op, "get the kubeconfig of", result,
                        spot_means_not_now(result) ? spot_not_now.advice : NULL);
}
