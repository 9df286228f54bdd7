/* The kubeconfig that the cloudspace's data source carries, as in rackerlabs/spot. */
#include "api/cluster/cluster_access.h"
#include "features/cloudspace/await_access.h"
#include "features/feature_list.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "kubeconfig", .type = TF_STRING, .flags = COMPUTED | SENSITIVE | DATA_SOURCE_ONLY,
     .doc = "A kubeconfig; empty until the control plane is up. `spot_kubeconfig` waits for it."},
    {.name = "user", .type = TF_STRING, .flags = COMPUTED | DATA_SOURCE_ONLY,
     .doc = "The kubeconfig's user."},
    {.name = "token", .type = TF_STRING, .flags = COMPUTED | SENSITIVE | DATA_SOURCE_ONLY,
     .doc = "That user's token."},
    {0},
};
// clang-format on

static bool complete_data_source(const tf_value **state, spot_op *op, const tf_value *object) {
    const char *kubeconfig = "", *user = "", *token = "";
    if (spot_endpoint_of(object)) {
        spot_cluster_access access;
        if (!spot_await_access(&access, op, object)) return false;
        kubeconfig = spot_kubeconfig_text(&op->api, &access, NULL);
        if (!access.ca_pem)
            tf_warning(op->call, NULL, "The kubeconfig does not verify TLS",
                       "Spot supplied no CA for the %s, so kubeconfig skips verification.",
                       spot_subject(op));
        user = SPOT_TOKEN_USER;
        token = access.session.id_token;
    }
    *state = tf_with(op->arena, *state, "kubeconfig", tf_string(op->arena, kubeconfig));
    *state = tf_with(op->arena, *state, "user", tf_string(op->arena, user));
    *state = tf_with(op->arena, *state, "token", tf_string(op->arena, token));
    return true;
}

const spot_feature spot_inline_kubeconfig = {
    .fields = fields,
    .complete_data_source = complete_data_source,
};
