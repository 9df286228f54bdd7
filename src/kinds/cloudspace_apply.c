#include <ctype.h>
#include <string.h>

#include "catalogue.h"
#include "cloudspace.h"
#include "cluster_access.h"
#include "tfplugin6/text.h"

static const char plain_webhook[] = "preemption_webhook";
static const char webhook_version[] = "preemption_webhook_wo_version";

const tf_value *spot_cloudspace_hide_webhook(tf_arena *arena, const tf_value *prior,
                                             const tf_value *state) {
    return tf_is_null(tf_get(prior, webhook_version))
               ? state
               : tf_with(arena, state, plain_webhook, &tf_null);
}

/* A new version, or none any more, sends whichever webhook is now configured. */
void spot_cloudspace_shape_webhook(tf_arena *arena, spot_edit *edit) {
    const tf_value *version = tf_get(edit->after, webhook_version);
    const tf_value *secret = tf_get(edit->config, "preemption_webhook_wo");
    if (tf_text(secret)) tf_secret_add(secret->text);
    if (tf_equal(version, tf_get(edit->before, webhook_version))) return;
    if (!tf_is_null(version)) edit->after = tf_with(arena, edit->after, plain_webhook, secret);
    if (!tf_is_null(edit->before))
        edit->before = tf_with(arena, edit->before, plain_webhook, &tf_unknown);
}

static const tf_value *newest_version(spot_op *op) {
    static const tf_value built_in = TF_STRING_CONSTANT("1.33.0");
    spot_api api = op->api;
    api.retry_until = tf_now() + 15 * TF_SECOND;
    spot_result matrix = spot_version_matrix(&api);
    if (matrix.status == SPOT_OK) {
        const tf_value *versions = spot_versions_in(op->arena, matrix.body);
        return versions->items[versions->count - 1].value;
    }
    tf_warning(op->call, NULL, "Using a built-in Kubernetes version",
               "Spot's list of versions could not be read (%s), so the %s gets %s.", matrix.message,
               spot_subject(op), built_in.text);
    return &built_in;
}

bool spot_cloudspace_choose_version(spot_op *op, spot_edit *edit) {
    const tf_value *wanted = tf_get(edit->after, "kubernetes_version");
    if (tf_is_null(edit->before)) {
        if (!tf_text(wanted))
            edit->after = tf_with(op->arena, edit->after, "kubernetes_version", newest_version(op));
        return true;
    }
    if (!tf_text(wanted) || tf_equal(wanted, tf_get(edit->before, "kubernetes_version")))
        return true;
    /* Against the live version: the console may have upgraded it since the plan. */
    if (!spot_read_live(op, edit->before)) return false;
    const char *current = tf_text(tf_dig(op->live, "spec.kubernetesVersion"));
    return !current || spot_version_compare(wanted->text, current) >= 0 ||
           tf_error(op->call, TF_AT("kubernetes_version"), "Kubernetes cannot be downgraded",
                    "The %s runs %s, and the configuration asks for %s. Nothing was changed. Set "
                    "kubernetes_version to %s, or remove it.",
                    spot_subject(op), current, wanted->text, current);
}

const tf_value *spot_cloudspace_complete_object(tf_arena *arena, const tf_value *object) {
    object = tf_with_path(arena, object, "spec.cloud", tf_string(arena, "default"));
    /* As the console does; Spot has refused HA without it. */
    return tf_dig(object, "spec.HAControlPlane")->truth
               ? tf_with_path(arena, object, "spec.type", tf_string(arena, "hosted"))
               : object;
}

spot_refusal spot_cloudspace_explain_refusal(spot_op *op, const tf_value *written) {
    (void)op;
    if (spot_name_of(written) || tf_is_null(tf_dig(written, "spec.HAControlPlane")))
        return (spot_refusal){0};
    return (spot_refusal){.advice =
                              "Nothing was changed. If Spot does not let hacontrol_plane change "
                              "on a live cluster, set it back, or apply with -replace to "
                              "destroy the cluster and make a new one."};
}

/* Sources spell phases in several ways: NoWinningBids, No Winning Bids. */
static bool phase_has(const tf_value *object, const char *word) {
    const char *phase = tf_text(tf_dig(object, "status.phase"));
    char letters[64] = {0};
    for (size_t count = 0; phase && *phase && count < sizeof letters - 1; phase++)
        if (isalpha((unsigned char)*phase)) letters[count++] = (char)tolower((unsigned char)*phase);
    return strstr(letters, word);
}

static bool has_endpoint(const tf_value *object) {
    return !tf_text_is_empty(tf_text(tf_dig(object, "status.APIServerEndpoint")));
}

static bool is_ready(const tf_value *object) {
    const char *running = tf_text(tf_dig(object, "status.currentKubernetesVersion"));
    const char *wanted = tf_text(tf_dig(object, "spec.kubernetesVersion"));
    return has_endpoint(object) && (tf_text_is_empty(running) || !wanted ||
                                    spot_version_compare(running + (*running == 'v'), wanted) >= 0);
}

/* Pools depend on the cloudspace, so waiting on for their bids would never end. */
static bool awaits_bids(const tf_value *object) {
    return !has_endpoint(object) && phase_has(object, "nowinningbids");
}

bool spot_cloudspace_is_settled(const tf_value *object) {
    return is_ready(object) || awaits_bids(object);
}

void spot_cloudspace_judge_wait(spot_op *op, const tf_value *object) {
    if (is_ready(object)) return;
    const char *phase = tf_text(tf_dig(object, "status.phase")),
               *reason = tf_text(tf_dig(object, "status.reason"));
    const char *standing =
        tf_format(op->arena, "The %s is in phase \"%s\"%s%s", spot_subject(op), phase ? phase : "",
                  tf_text_is_empty(reason) ? "" : ": ", reason ? reason : "");
    if (awaits_bids(object))
        tf_warning(op->call, NULL, "The cloudspace is waiting for bids",
                   "%s. Its API comes up once a node pool wins a server, so the wait ends here.",
                   standing);
    else if (phase_has(object, "error") || phase_has(object, "failed"))
        tf_error(op->call, NULL, "The cloudspace is in an error phase",
                 "%s. The wait is over; see the Spot console for more.", standing);
    else
        tf_warning(
            op->call, NULL, "The cloudspace is not ready yet",
            "%s. The wait is over, and it is saved as it is. Allow more time under timeouts.",
            standing);
}

bool spot_cloudspace_add_kubeconfig(const tf_value **state, spot_op *op, const tf_value *object) {
    const char *kubeconfig = "", *user = "", *token = "";
    if (has_endpoint(object)) {
        spot_cluster_access access;
        spot_result result = spot_find_cluster_access(&access, &op->api, object);
        if (result.status != SPOT_OK)
            return spot_fail_to(op, "get the kubeconfig of", result, NULL);
        kubeconfig = spot_kubeconfig_text(&op->api, &access, NULL);
        user = SPOT_TOKEN_USER;
        token = access.session.id_token;
    }
    *state = tf_with(op->arena, *state, "kubeconfig", tf_string(op->arena, kubeconfig));
    *state = tf_with(op->arena, *state, "user", tf_string(op->arena, user));
    *state = tf_with(op->arena, *state, "token", tf_string(op->arena, token));
    return true;
}
