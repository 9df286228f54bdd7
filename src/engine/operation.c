#include "engine/operation.h"

#include <string.h>

#include "api/auth/credentials.h"
#include "api/auth/session.h"
#include "api/cache/list_cache.h"
#include "api/spot/catalogue.h"
#include "api/spot/pools.h"
#include "engine/pulumi.h"

spot_op spot_op_for(tf_call *call, const tf_value *state) {
    spot_run *run = call->provider_data;
    return (spot_op){.call = call,
                     .arena = call->arena,
                     .run = run,
                     .api = {.client = run ? run->client : NULL, .arena = call->arena},
                     .kind = call->type_data,
                     .plan.phase = spot_phase_of(run),
                     .name = tf_text(tf_get(state, "id")),
                     .uid = tf_text(tf_get(state, "uid"))};
}

bool spot_connect(spot_op *op, const tf_value *state) {
    if (!op->api.client)
        return tf_error(op->call, NULL, "The provider's settings are not known yet",
                        "The spot provider's configuration depends on values that are known only "
                        "after apply. To go on, %s.",
                        spot_how_to_apply_others_first(op));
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
    *api = spot_limited(&op->api, 3 * TF_SECOND);
    api->is_advisory = true;
    return api->client;
}

const tf_value *spot_fetch_advisory(const spot_op *op, spot_result (*fetch)(const spot_api *api)) {
    spot_api api;
    if (!spot_advisory_api(&api, op)) return &tf_null;
    spot_result result = fetch(&api);
    return result.status == SPOT_OK ? result.body : &tf_null;
}

const tf_value *spot_server_class_advisory(const spot_op *op, const char *name) {
    return name ? spot_find_named(spot_fetch_advisory(op, spot_server_classes), name) : &tf_null;
}

const char *spot_try_sign_in(const spot_api *api) {
    spot_session session;
    bool signed_in = api->client && spot_sign_in(&session, api).status == SPOT_OK;
    return signed_in ? session.claims.namespace : NULL;
}

const char *spot_advisory_sign_in(spot_api *api, const spot_op *op) {
    spot_advisory_api(api, op);
    return spot_try_sign_in(api);
}

const tf_value *spot_pools_advisory(const spot_op *op, const char *plural, const char *name) {
    spot_api api;
    spot_collection parents = {.plural = plural, .namespace = spot_advisory_sign_in(&api, op)};
    if (!parents.namespace) return &tf_null;
    spot_result pools = spot_pools_of(&api, parents, name);
    return pools.status == SPOT_OK ? pools.body : &tf_null;
}

const tf_value *spot_get_advisory(const spot_op *op, const char *plural, const char *name) {
    spot_api api;
    spot_collection collection = {.plural = plural, .namespace = spot_advisory_sign_in(&api, op)};
    if (!collection.namespace) return &tf_null;
    spot_result result = spot_get_shared(&api, collection, name);
    return result.status == SPOT_OK ? result.body : &tf_null;
}

spot_collection spot_collection_of(const spot_op *op) {
    return (spot_collection){.plural = op->kind->plural, .namespace = op->namespace};
}

spot_collection spot_parents_of(const spot_op *op) {
    return (spot_collection){.plural = op->kind->parent.plural, .namespace = op->namespace};
}

spot_target spot_target_of(const spot_op *op) {
    return (spot_target){spot_collection_of(op), op->name, op->uid, op->live_at};
}

spot_op spot_op_for_object(const spot_op *op, const tf_value *object) {
    return (spot_op){.call = op->call,
                     .arena = op->arena,
                     .run = op->run,
                     .api = op->api,
                     .kind = op->kind,
                     .namespace = op->namespace,
                     .deadline = op->deadline,
                     .name = spot_name_of(object),
                     .uid = spot_uid_of(object)};
}

void spot_set_deadline(spot_op *op, tf_millis deadline) {
    op->deadline = op->api.deadline = deadline;
}

spot_result spot_load_live(spot_op *op) {
    if (op->live) return spot_success(op->live);
    spot_result result =
        spot_check_uid(spot_get(&op->api, spot_collection_of(op), op->name), op->uid);
    if (result.status != SPOT_OK) return result;
    op->live = result.body;
    op->live_at = tf_now();
    op->uid = spot_uid_of(result.body);
    return result;
}

bool spot_read_live(spot_op *op, const tf_value *state) {
    if (!op->namespace && !spot_connect(op, state)) return false;
    spot_result result = spot_load_live(op);
    return result.status == SPOT_OK || spot_fail_to(op, "read", result, NULL);
}
