#include "api/cluster/cluster.h"

#include "api/client.h"
#include "api/cluster/cluster_access.h"
#include "api/http/url.h"
#include "tfplugin6/text.h"

spot_result spot_open_cluster(spot_cluster *cluster, const spot_api *api,
                              const tf_value *cloudspace) {
    if (!spot_endpoint_of(cloudspace))
        return spot_failure(api->arena, SPOT_TRANSIENT, "the control plane is not up yet");
    spot_cluster_access access;
    spot_result result = spot_find_cluster_access(&access, api, cloudspace);
    if (result.status != SPOT_OK) return result;
    if (!access.ca_pem && spot_client_settings(api->client)->trusts_cluster_without_ca)
        access.ca_pem = "";
    if (!access.ca_pem)
        return spot_failure(api->arena, SPOT_NO_CA,
                            "Spot supplies no CA for the cluster, and the token is never sent to a "
                            "server that cannot be verified");
    const char *problem;
    *cluster = (spot_cluster){spot_base_url(&problem, api->arena, access.host), access.ca_pem};
    return cluster->url ? result
                        : spot_failure(api->arena, SPOT_FAILED, "the endpoint %s", problem);
}

const tf_value *spot_condition_of(const tf_value *object, const char *type) {
    const tf_value *conditions = tf_dig(object, "status.conditions");
    for (size_t i = 0; i < conditions->count; i++)
        if (tf_text_equal(tf_text(tf_get(conditions->items[i].value, "type")), type))
            return conditions->items[i].value;
    return &tf_null;
}

bool spot_is_ready(const tf_value *object) {
    return tf_text_equal(tf_text(tf_get(spot_condition_of(object, "Ready"), "status")), "True");
}
