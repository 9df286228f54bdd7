#include "operation.h"

#include <stdatomic.h>
#include <string.h>

#include "credentials.h"
#include "kind.h"
#include "session.h"
#include "shared_reads.h"
#include "tfplugin6/text.h"

static spot_client *_Atomic current_client;

void spot_use_client(spot_client *client) { atomic_store(&current_client, client); }

spot_op spot_op_for(tf_call *call, const tf_value *state) {
    return (spot_op){.call = call,
                     .arena = call->arena,
                     .api = {.client = atomic_load(&current_client), .arena = call->arena},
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

const tf_value *spot_peek(const spot_op *op, const char *plural, const char *name) {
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

const char *spot_subject(const spot_op *op) {
    return tf_format(op->arena, "%s \"%s\"", op->kind->noun, op->name ? op->name : "");
}

const char *spot_import_commands(const spot_op *op) {
    const char *type = op->kind->type_name, *word = strchr(type, '_') + 1;
    return tf_format(op->arena,
                     "  terraform import %s.NAME %s\n  pulumi import spot:index/%s:%c%s NAME %s",
                     type, op->name, word, word[0] - 'a' + 'A', word + 1, op->name);
}

static const char *usual_advice(const spot_op *op, spot_result result) {
    const char *source = spot_client_settings(op->api.client)->token_source;
    switch (result.status) {
    case SPOT_SIGNED_OUT:
        return tf_format(op->arena,
                         "Spot did not accept the token (%s). Check that it is whole and not "
                         "revoked. " SPOT_WHERE_TO_GET_A_TOKEN,
                         source);
    case SPOT_DENIED:
        return "Spot answers so both for a missing permission and for a value that its rules "
               "forbid. Act on its message, then run again.";
    case SPOT_INVALID: return "Correct the configuration as Spot's message says, then run again.";
    case SPOT_NOT_FOUND: return "It is no longer there. Plan again, with refresh on.";
    case SPOT_CANCELLED: return "Run again to carry on.";
    case SPOT_TRANSIENT:
        return "Trying again did not help. Check the network, api_url, auth_url and HTTPS_PROXY, "
               "then run again.";
    default: return "Check api_url, auth_url and prices_url, and any proxy on the way.";
    }
}

/* Spot's messages use its own field names, with or without a capital. */
static const char *attribute_named_in(const spot_op *op, const char *message) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!spot_is_argument(each) || !tf_text_starts_with(each->api, "spec.")) continue;
        char *word = tf_copy_text(op->arena, each->api + strlen("spec."));
        if (strstr(message, each->api)) return each->name;
        if (word[0] >= 'a') word[0] = (char)(word[0] - 'a' + 'A');
        if (strstr(message, tf_format(op->arena, "%s ", word))) return each->name;
    }
    return NULL;
}

bool spot_fail(spot_op *op, const char *doing, spot_result result, const char *advice) {
    bool refused = result.status == SPOT_INVALID || result.status == SPOT_DENIED;
    const char *attribute = refused && op->kind ? attribute_named_in(op, result.message) : NULL;
    const char *lead = attribute ? tf_format(op->arena, "Spot refused %s", attribute)
                       : refused ? "Spot refused"
                                 : "Cause";
    return tf_error(op->call, attribute ? TF_AT(attribute) : NULL,
                    tf_format(op->arena, "Cannot %s", doing), "%s: %s\n\n%s", lead, result.message,
                    advice ? advice : usual_advice(op, result));
}

bool spot_fail_to(spot_op *op, const char *verb, spot_result result, const char *advice) {
    return spot_fail(op, tf_format(op->arena, "%s %s", verb, spot_subject(op)), result, advice);
}

bool spot_fail_malformed(spot_op *op, const char *problem) {
    return tf_error(op->call, NULL, "Unexpected reply from Spot",
                    "In Spot's reply%s%s, %s. Run again; if it persists, the API has changed, and "
                    "the provider needs an update.",
                    op->kind ? " about " : "", op->kind ? spot_subject(op) : "", problem);
}
