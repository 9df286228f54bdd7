#include "engine/failure.h"

#include <string.h>

#include "api/auth/credentials.h"
#include "engine/kind.h"
#include "engine/pulumi.h"
#include "tfplugin6/text.h"

const char *spot_subject(const spot_op *op) {
    const char *name = op->name ? op->name : op->plan.replaces;
    return name ? tf_format(op->arena, "%s \"%s\"", op->kind->noun, name) : op->kind->noun;
}

static const char *usual_advice(const spot_op *op, spot_result result) {
    const char *source = spot_client_settings(op->api.client)->token_source;
    if (result.status == SPOT_TRANSIENT && result.retry_after > 10 * TF_SECOND)
        return tf_format(
            op->arena,
            "The server's Retry-After asks for no requests in the next %lld s, which is longer "
            "than this step may take. Run again after that.",
            (long long)(result.retry_after / TF_SECOND));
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
    case SPOT_NOT_FOUND:
        return tf_format(op->arena, "It is no longer there. To go on, %s.",
                         spot_how_to_refresh(op));
    case SPOT_NAME_REUSED: return op->kind ? spot_how_to_adopt_or_forget(op) : "Run again.";
    case SPOT_NO_CA:
        return "Ask Spot's support for a kubeconfig that has the cluster's CA. Or, if you trust "
               "the network between here and the cluster, set skip_cluster_tls_verify = true on "
               "the provider.";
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
    bool refused = spot_is_refusal(result);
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

bool spot_fail_protected(spot_op *op) {
    return tf_error(op->call, NULL, "Deletion protection is on",
                    "The %s has %s = true, so it cannot be destroyed or replaced. To allow that, "
                    "or a destroy, set it to false and apply first.%s",
                    spot_subject(op), spot_protecting_field(op->kind)->name,
                    spot_note_on_taint(op));
}

bool spot_warn_not_refreshed(spot_op *op) {
    tf_warning(op->call, NULL, "Not refreshed",
               "The spot provider's settings are not known until apply, so the %s is shown as "
               "it was last seen.",
               spot_subject(op));
    return true;
}

tf_call spot_trial_call(const tf_call *call) {
    tf_call trial = *call;
    trial.diagnostics = NULL;
    trial.failed = false;
    return trial;
}

void spot_pass_on(tf_call *call, const tf_call *trial, bool with_errors, const tf_path *path) {
    for (const tf_diagnostic *each = trial->diagnostics; each; each = each->next) {
        const tf_path *at = path ? path : each->path;
        if (!each->is_error)
            tf_warning(call, at, each->summary, "%s", each->detail);
        else if (with_errors)
            tf_error(call, at, each->summary, "%s", each->detail);
    }
}
