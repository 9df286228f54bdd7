/* A new cloudspace gets the newest version, and a live one only moves forward. */
#include <string.h>

#include "api/spot/catalogue.h"
#include "api/spot/cloudspaces.h"
#include "engine/record.h"
#include "features/feature_list.h"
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

/* After an upgrade in the console, the configuration is behind. That must block nothing. */
static bool is_behind(const tf_value *live, const tf_value *configured) {
    return tf_text(live) && tf_text(configured) &&
           spot_version_compare(configured->text, live->text) < 0;
}

static const tf_value *without_v(tf_arena *arena, const tf_value *raw, const tf_value *object) {
    (void)object;
    return tf_text(raw) && raw->text[0] == 'v' ? tf_string(arena, raw->text + 1) : raw;
}

static const spot_codec version_codec = {.decode = without_v};

// clang-format off
static const spot_field fields[] = {
    {.name = "kubernetes_version", .type = TF_STRING, .flags = DEFAULTED,
     .api = "spec.kubernetesVersion", .codec = &version_codec, .validate = validate_version,
     .keeps_prior = is_behind,
     .doc = "Kubernetes version, such as `1.33.0`.",
     .usage = "A new cloudspace gets the newest. It upgrades in place. "
              "A version under the live one plans nothing, with a warning."},
    {.name = "current_kubernetes_version", .type = TF_STRING, .flags = STABLE,
     .api = "status.currentKubernetesVersion", .codec = &version_codec,
     .doc = "The version that the cluster runs. It lags during an upgrade."},
    STATUS_FIELD("upgrade_phase", TF_STRING, "status.upgradePhase", "How far an upgrade has got."),
    {0},
};
// clang-format on

static const tf_value *live_version(const spot_op *op) {
    return without_v(op->arena, tf_dig(op->live, fields[0].api), op->live);
}

static void adjust_plan(spot_op *op, tf_change *change) {
    if (!tf_equal(tf_get(change->planned, "kubernetes_version"),
                  tf_get(change->prior, "kubernetes_version")))
        change->planned =
            tf_with(op->arena, change->planned, "current_kubernetes_version", &tf_unknown);
}

static void check_health(spot_op *op, const tf_value *object, const tf_value *state) {
    const char *phase = tf_text(tf_get(state, "upgrade_phase"));
    if (spot_version_lags(object))
        tf_warning(op->call, TF_AT("kubernetes_version"), "The upgrade has not finished",
                   "The %s is set to Kubernetes %s, but runs %s. Its upgrade phase is \"%s\". If "
                   "that lasts, ask Spot's support.",
                   spot_subject(op), tf_get(state, "kubernetes_version")->text,
                   spot_running_version(object), phase);
}

static void warn_behind(spot_op *op, const char *live, const char *configured) {
    tf_warning(op->call, TF_AT("kubernetes_version"), "The cluster runs a newer Kubernetes",
               "The %s runs %s, and Kubernetes cannot be downgraded, so %s is not applied. Set "
               "kubernetes_version to %s, or remove it.",
               spot_subject(op), live, configured, live);
}

static void check_plan(spot_op *op, const tf_change *change) {
    bool in_place = op->plan.type == SPOT_PLAN_UPDATE;
    const tf_value *configured = tf_get(change->config, "kubernetes_version");
    const tf_value *live =
        op->live ? live_version(op) : tf_get(change->prior, "kubernetes_version");
    if (in_place && is_behind(live, configured)) {
        warn_behind(op, live->text, configured->text);
        return;
    }
    const char *wanted =
        tf_text(op->plan.replaces ? configured : spot_newly_planned(change, "kubernetes_version"));
    const char *current = in_place && !tf_is_empty(live) ? tf_text(live) : NULL;
    if (!wanted || tf_text_equal(wanted, current)) return;

    const tf_value *matrix = spot_fetch_advisory(op, spot_version_matrix);
    const tf_value *offered =
        current ? tf_get(matrix, current) : spot_versions_in(op->arena, matrix);
    if (!offered->count || tf_holds_text(offered, wanted)) return;
    if (in_place) spot_note_doubtful_update(op, "kubernetes_version");
    const char *path = current ? spot_upgrade_path(op->arena, matrix, current, wanted) : NULL;
    tf_warning(op->call, TF_AT("kubernetes_version"), "Spot may refuse this version",
               "%s is not among the %s that Spot lists: %s.%s", wanted,
               current ? tf_format(op->arena, "upgrades from %s", current) : "versions",
               tf_join_texts(op->arena, offered),
               path ? tf_format(op->arena, " Upgrade one step at a time: %s.", path) : "");
}

static const tf_value *newest_version(spot_op *op) {
    static const tf_value built_in = TF_STRING_CONSTANT("1.33.0");
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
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
    /* The console may have upgraded it since the plan. Failing now could strand a pool's
     * replacement. */
    const tf_value *live = live_version(op);
    if (!tf_equal(wanted, tf_get(edit->before, "kubernetes_version")) && is_behind(live, wanted)) {
        warn_behind(op, live->text, wanted->text);
        edit->before = tf_with(op->arena, edit->before, "kubernetes_version", wanted);
    }
    return true;
}

const spot_feature spot_kubernetes_version = {
    .fields = fields,
    .check_plan = check_plan,
    .before_write = before_write,
    .adjust_plan = adjust_plan,
    .check_health = check_health,
};
