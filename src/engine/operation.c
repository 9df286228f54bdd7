#include "operation.h"

#include <string.h>

#include "credentials.h"
#include "failure.h"
#include "kind.h"
#include "list_cache.h"
#include "session.h"

spot_op spot_op_for(tf_call *call, const tf_value *state) {
    spot_run *run = call->provider_data;
    return (spot_op){.call = call,
                     .arena = call->arena,
                     .run = run,
                     .api = {.client = run ? run->client : NULL, .arena = call->arena},
                     .kind = call->type_data,
                     .name = tf_text(tf_get(state, "id"))};
}

bool spot_connect(spot_op *op, const tf_value *state) {
    if (!op->api.client)
        return tf_error(op->call, NULL, "The provider's settings are not known yet",
                        "The spot provider's configuration depends on values that are known only "
                        "after apply. Apply those first, with -target, or add depends_on here.");
    spot_session session;
    spot_result result = spot_sign_in(&session, &op->api);
    if (result.status != SPOT_OK) return spot_fail(op, "sign in to Spot", result, NULL);
    op->namespace = session.claims.namespace;
    if (spot_take_rotation_notice(op->api.client))
        tf_warning(op->call, NULL, "Spot replaced the refresh token",
                   "This run uses the new one, but does not save it. If the next run cannot sign "
                   "in, you need a new token. " SPOT_WHERE_TO_GET_A_TOKEN);

    const char *recorded = tf_text(tf_get(state, "namespace"));
    return !recorded || strcmp(recorded, op->namespace) == 0 ||
           tf_error(op->call, NULL, "The token is for another organisation",
                    "The %s belongs to %s, but the token (%s) is for %s. Use a token of %s. "
                    "Nothing was changed.",
                    spot_subject(op), recorded, spot_client_settings(op->api.client)->token_source,
                    op->namespace, recorded);
}

bool spot_advisory_api(spot_api *api, const spot_op *op) {
    *api = op->api;
    api->retry_until = tf_now() + 3 * TF_SECOND;
    return api->client;
}

const tf_value *spot_fetch_advisory(const spot_op *op, spot_result (*fetch)(const spot_api *api)) {
    spot_api api;
    if (!spot_advisory_api(&api, op)) return &tf_null;
    spot_result result = fetch(&api);
    return result.status == SPOT_OK ? result.body : &tf_null;
}

const tf_value *spot_get_advisory(const spot_op *op, const char *plural, const char *name) {
    spot_api api;
    spot_session session;
    if (!spot_advisory_api(&api, op) || spot_sign_in(&session, &api).status != SPOT_OK)
        return &tf_null;
    spot_result result =
        spot_get_shared(&api, (spot_collection){plural, session.claims.namespace}, name);
    return result.status == SPOT_OK ? result.body : &tf_null;
}

spot_collection spot_collection_of(const spot_op *op) {
    return (spot_collection){op->kind->plural, op->namespace};
}

bool spot_read_live(spot_op *op, const tf_value *state) {
    if (op->live) return true;
    if (!op->namespace && !spot_connect(op, state)) return false;
    spot_result result = spot_get(&op->api, spot_collection_of(op), op->name);
    if (result.status != SPOT_OK) return spot_fail_to(op, "read", result, NULL);
    op->live = result.body;
    return true;
}
