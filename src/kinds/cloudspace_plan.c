#include <string.h>

#include "catalogue.h"
#include "cloudspace.h"
#include "market.h"
#include "tfplugin6/text.h"

bool spot_validate_version(tf_call *call, const tf_path *path, const tf_value *value) {
    const char *at = value->text;
    for (int part = 0; at && part < 3; part++) {
        size_t digits = strspn(at, "0123456789");
        at = digits && at[digits] == (part < 2 ? '.' : '\0') ? at + digits + 1 : NULL;
    }
    return at || tf_error(call, path, "Invalid Kubernetes version",
                          "%s is \"%s\". Write three numbers and no \"v\", such as \"1.33.0\".",
                          tf_path_text(call->arena, path), value->text);
}

/* Pulumi's bridge fills an omitted `name` with the resource's own, "-" and 7 hex digits. */
static bool is_made_up(const tf_value *name) {
    const size_t digits = 7;
    return name->length > digits && name->text[name->length - digits - 1] == '-' &&
           strspn(name->text + name->length - digits, "0123456789abcdef") == digits;
}

static bool validate_names(tf_call *call, const tf_value *config) {
    const tf_value *name = tf_get(config, "name"), *twin = tf_get(config, "cloudspace_name");
    if (tf_is_null(name) && tf_is_null(twin))
        return tf_error(call, TF_AT("name"), "Missing name",
                        "Set name, or its twin cloudspace_name.");
    if (!tf_text(name) || (!tf_is_null(twin) && is_made_up(name))) return true;
    if (tf_text(twin) && !tf_equal(name, twin))
        return tf_error(call, TF_AT("name"), "Conflicting names",
                        "name is \"%s\" but cloudspace_name is \"%s\". They are the same setting: "
                        "keep one.",
                        name->text, twin->text);
    return spot_validate_label(call, TF_AT("name"), name);
}

bool spot_cloudspace_validate(tf_call *call, const tf_value *config) {
    const tf_value *secret = tf_get(config, "preemption_webhook_wo");
    const tf_value *version = tf_get(config, "preemption_webhook_wo_version");
    validate_names(call, config);
    if (tf_is_present(tf_get(config, "preemption_webhook")) && tf_is_present(secret))
        tf_error(call, TF_AT("preemption_webhook_wo"), "Conflicting webhooks",
                 "Set preemption_webhook or preemption_webhook_wo, not both.");
    else if ((tf_is_present(secret) && tf_is_null(version)) ||
             (tf_is_null(secret) && tf_is_present(version)))
        tf_error(call, TF_AT("preemption_webhook_wo_version"), "Incomplete write-only webhook",
                 "Set preemption_webhook_wo and preemption_webhook_wo_version together: the URL is "
                 "not stored, so only a new version can say that it changed.");
    return !call->failed;
}

void spot_cloudspace_plan_names(tf_arena *arena, tf_change *change) {
    const tf_value *name = tf_get(change->config, "name");
    const tf_value *real = tf_get(change->config, "cloudspace_name");
    const char *given_as = tf_is_null(real) ? "name" : "cloudspace_name";
    if (tf_is_null(real)) real = name;
    /* ignore_changes = all can leave neither in the configuration. */
    if (tf_is_null(real)) real = tf_get(change->prior, "id");
    change->planned = tf_with(arena, change->planned, "cloudspace_name", real);
    change->planned = tf_with(arena, change->planned, "name", tf_is_null(name) ? real : name);
    if (!tf_is_null(change->prior) && !tf_equal(real, tf_get(change->prior, "id")))
        change->replace = tf_with(arena, change->replace, given_as, &tf_true);
}

static const char *add_texts(tf_arena *arena, const char *list, const tf_value *texts) {
    for (size_t i = 0; i < texts->count; i++)
        if (tf_text(texts->items[i].value))
            list = tf_text_list_add(arena, list, texts->items[i].value->text);
    return list;
}

static const char *pools_of(spot_op *op, const tf_value *prior) {
    const tf_value *live = op->live ? op->live : spot_peek(op, op->kind->plural, op->name);
    if (tf_is_null(live)) return add_texts(op->arena, "", tf_get(prior, "spotnodepool_ids"));
    return add_texts(op->arena, add_texts(op->arena, "", tf_dig(live, "spec.bidRequests")),
                     tf_dig(live, "spec.onDemandRequests"));
}

static const char *values_left_behind(const spot_op *op, const tf_change *change) {
    const char *list = "";
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *live = tf_get(change->prior, each->name);
        if (!(each->flags & TF_DEFAULT_ON_CREATE) || tf_is_empty(live)) continue;
        if (!tf_is_null(tf_get(change->config, each->name))) continue;
        if (each->default_value && tf_equal(each->default_value, live)) continue;
        const char *shown = live->text ? live->text : live->truth ? "true" : "false";
        list = tf_text_list_add(op->arena, list,
                                tf_format(op->arena, "%s (now %s)", each->name, shown));
    }
    return list;
}

static void warn_of_loss(spot_op *op, const tf_change *change, const char *changed) {
    const char *pools = pools_of(op, change->prior),
               *lost = *changed ? values_left_behind(op, change) : "";
    tf_warning(
        op->call, NULL,
        *changed ? "The cloudspace will be replaced" : "The cloudspace will be destroyed",
        "%s the %s, with all that runs in it.%s%s",
        *changed ? tf_format(op->arena, "Changing %s destroys", changed) : "This plan destroys",
        spot_subject(op),
        *pools ? tf_format(op->arena,
                           "\n\nThese node pools go with it: %s. Pools are replaced along with "
                           "their cloudspace when they have cloudspace_name = "
                           "spot_cloudspace.NAME.id.",
                           pools)
               : "",
        *lost ? tf_format(op->arena,
                          "\n\nThese are not in the configuration, so the new cloudspace gets "
                          "defaults for them: %s.",
                          lost)
              : "");
}

static void review_version(spot_op *op, const tf_change *change, bool in_place) {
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
                   add_texts(op->arena, "", offered));
}

static bool review_generation(spot_op *op, const tf_change *change) {
    const char *wanted = tf_text(spot_newly_planned(change, "deployment_type"));
    if (tf_text_equal(wanted, "gen1") && tf_is_null(change->prior))
        tf_warning(op->call, TF_AT("deployment_type"), "gen1 is retired",
                   "Spot may refuse a new gen1 cloudspace. Remove deployment_type to get gen2.");
    return !tf_text_equal(wanted, "gen2") || !tf_get(change->replace, "deployment_type")->truth ||
           tf_error(op->call, TF_AT("deployment_type"), "A gen1 cloudspace cannot become gen2",
                    "The %s is gen1. Remove deployment_type to keep it as it is. For a new gen2 "
                    "cluster in its place, remove deployment_type and apply with -replace.",
                    spot_subject(op));
}

void spot_cloudspace_review(spot_op *op, const tf_change *change) {
    if (!review_generation(op, change)) return;
    const char *changed = "";
    for (size_t i = 0; i < change->replace->count; i++)
        if (change->replace->items[i].value->truth)
            changed = tf_text_list_add(op->arena, changed, change->replace->items[i].key);
    if (*changed || tf_is_null(change->planned)) warn_of_loss(op, change, changed);
    spot_review_region(op, change);
    review_version(op, change, !*changed && !tf_is_null(change->prior));
}
