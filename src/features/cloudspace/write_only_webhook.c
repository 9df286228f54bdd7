/* A webhook that never reaches state or a plan file. It needs spot_webhook. */
#include "features/common/webhook.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    /* Not SENSITIVE: it is never shown, and a new mark would plan an update on old state. */
    {.name = "preemption_webhook_wo", .type = TF_STRING,
     .flags = OPTIONAL | TF_WRITE_ONLY, .validate = spot_validate_webhook,
     .conflicts_with = TF_NAMES("preemption_webhook"),
     .doc = "`preemption_webhook`, kept out of state and plan files. Needs "
            "`preemption_webhook_wo_version`, and Terraform or OpenTofu 1.11."},
    {.name = "preemption_webhook_wo_version", .type = TF_NUMBER, .flags = OPTIONAL,
     .doc = "Change this to send `preemption_webhook_wo` again."},
    {0},
};
// clang-format on

static const char plain_webhook[] = "preemption_webhook";
static const char webhook_version[] = "preemption_webhook_wo_version";

static const tf_value *after_read(const spot_op *op, const tf_value *prior, const tf_value *state) {
    return tf_is_null(tf_get(prior, webhook_version))
               ? state
               : tf_with(op->arena, state, plain_webhook, &tf_null);
}

/* When the version changes or is removed, send whichever webhook is now configured. */
static void adjust_diff(tf_arena *arena, spot_edit *edit) {
    const tf_value *version = tf_get(edit->after, webhook_version);
    const tf_value *secret = tf_get(edit->config, "preemption_webhook_wo");
    if (tf_text(secret)) tf_secret_add(secret->text);
    if (tf_equal(version, tf_get(edit->before, webhook_version))) return;
    if (!tf_is_null(version)) edit->after = tf_with(arena, edit->after, plain_webhook, secret);
    if (!tf_is_null(edit->before)) spot_edit_force(arena, edit, plain_webhook);
}

static bool validate(tf_call *call, const tf_value *config) {
    const tf_value *secret = tf_get(config, "preemption_webhook_wo");
    const tf_value *version = tf_get(config, "preemption_webhook_wo_version");
    if ((tf_is_present(secret) && tf_is_null(version)) ||
        (tf_is_null(secret) && tf_is_present(version)))
        tf_error(call, TF_AT("preemption_webhook_wo_version"), "Incomplete write-only webhook",
                 "Set preemption_webhook_wo and preemption_webhook_wo_version together: the URL is "
                 "not stored, so only a new version can say that it changed.");
    return !call->failed;
}

const spot_feature spot_write_only_webhook = {
    .fields = fields,
    .validate = validate,
    .adjust_diff = adjust_diff,
    .after_read = after_read,
};
