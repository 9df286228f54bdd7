/* A new cloudspace gets the newest version, and a live one only moves forward. */
#include <string.h>

#include "catalogue.h"
#include "feature_list.h"
#include "tfplugin6/text.h"

static bool validate_version(tf_call *call, const tf_path *path, const tf_value *value) {
    const char *at = value->text;
    for (int part = 0; at && part < 3; part++) {
        size_t digits = strspn(at, "0123456789");
        at = digits && at[digits] == (part < 2 ? '.' : '\0') ? at + digits + 1 : NULL;
    }
    return at || tf_error(call, path, "Invalid Kubernetes version",
                          "%s is \"%s\". Write three numbers and no \"v\", such as \"1.33.0\".",
                          tf_path_text(call->arena, path), value->text);
}

// clang-format off
static const spot_field fields[] = {
    {.name = "kubernetes_version", .type = TF_STRING, .flags = DEFAULTED,
     .api = "spec.kubernetesVersion", .validate = validate_version,
     .doc = "Kubernetes version, such as `1.33.0`.",
     .usage = "A new cloudspace gets the newest. It upgrades in place, and cannot be lowered."},
    {0},
};
// clang-format on

static void check_plan(spot_op *op, const tf_change *change) {
    bool in_place = !tf_is_null(change->prior) && !tf_change_replaces(change);
    const char *wanted = tf_text(spot_newly_planned(change, "kubernetes_version"));
    if (!wanted) return;
    const tf_value *running = op->live ? tf_dig(op->live, "spec.kubernetesVersion")
                                       : tf_get(change->prior, "kubernetes_version");
    const char *current = in_place && !tf_is_empty(running) ? tf_text(running) : NULL;
    if (tf_text_equal(wanted, current)) return;
    /* Only a warning: an error at plan would block destroy too. */
    if (current && spot_version_compare(wanted, current) < 0) {
        tf_warning(op->call, TF_AT("kubernetes_version"), "Kubernetes cannot be downgraded",
                   "The %s runs %s, so applying %s will fail, with nothing changed. Set "
                   "kubernetes_version to %s, or remove it.",
                   spot_subject(op), current, wanted, current);
        return;
    }
    spot_api api;
    if (!spot_advisory_api(&api, op)) return;
    spot_result matrix = spot_version_matrix(&api);
    if (matrix.status != SPOT_OK) return;
    const tf_value *offered =
        current ? tf_get(matrix.body, current) : spot_versions_in(op->arena, matrix.body);
    for (size_t i = 0; i < offered->count; i++)
        if (tf_text_equal(tf_text(offered->items[i].value), wanted)) return;
    if (offered->count)
        tf_warning(op->call, TF_AT("kubernetes_version"), "Spot may refuse this version",
                   "%s is not among the %s that Spot lists: %s.", wanted,
                   current ? tf_format(op->arena, "upgrades from %s", current) : "versions",
                   tf_join_texts(op->arena, offered));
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

static bool before_write(spot_op *op, spot_edit *edit) {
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

const spot_feature spot_kubernetes_version = {
    .fields = fields,
    .check_plan = check_plan,
    .before_write = before_write,
};
