/* Labels, annotations and taints that Spot puts on a pool's nodes. */
#include <string.h>

#include "api/http/url.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

static const char *const effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute", NULL};

static const spot_field taint_fields[] = {
    {.name = "key",
     .type = TF_STRING,
     .flags = REQUIRED,
     .api = "key",
     .validate = tf_validate_not_empty,
     .doc = "The taint's key."},
    {.name = "value",
     .type = TF_STRING,
     .flags = OPTIONAL,
     .api = "value",
     .doc = "The taint's value."},
    {.name = "effect",
     .type = TF_STRING,
     .flags = REQUIRED,
     .api = "effect",
     .one_of = effects,
     .doc = "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."},
    {0},
};

static bool is_spots_key(const char *key) {
    static const char domain[] = "ngpc.rxt.io/";
    const char *found = strstr(key, domain);
    return found && (found == key || found[-1] == '.');
}

static const tf_value *without_spots_keys(tf_arena *arena, const tf_value *live,
                                          const tf_value *written) {
    tf_builder kept = {.arena = arena};
    for (size_t i = 0; i < live->count; i++)
        if (!is_spots_key(live->items[i].key) || !tf_is_null(tf_get(written, live->items[i].key)))
            tf_put(&kept, live->items[i].key, live->items[i].value);
    return kept.count ? tf_build(&kept, TF_MAP) : &tf_null;
}

static bool is_same_taint(const tf_value *a, const tf_value *b) {
    return tf_equal(tf_get(a, "key"), tf_get(b, "key")) &&
           tf_equal(tf_get(a, "effect"), tf_get(b, "effect"));
}

/* Those that were written come first, in that order. Spot's own are left out. */
static const tf_value *taints_as_written(tf_arena *arena, const tf_value *live,
                                         const tf_value *written) {
    tf_builder kept = {.arena = arena};
    bool *taken = TF_NEW(arena, bool, live->count);
    for (size_t i = 0; i < written->count; i++) {
        size_t at = 0;
        while (at < live->count &&
               (taken[at] || !is_same_taint(live->items[at].value, written->items[i].value)))
            at++;
        if (at == live->count) continue;
        taken[at] = true;
        tf_push(&kept, live->items[at].value);
    }
    for (size_t i = 0; i < live->count; i++) {
        const char *key = tf_text(tf_get(live->items[i].value, "key"));
        if (!taken[i] && !(key && is_spots_key(key))) tf_push(&kept, live->items[i].value);
    }
    return kept.count ? tf_build(&kept, TF_LIST) : &tf_null;
}

// clang-format off
static const spot_field fields[] = {
    {.name = "labels", .type = TF_MAP, .element = TF_STRING, .flags = OPTIONAL,
     .api = "spec.customLabels", .as_written = without_spots_keys,
     .doc = "Labels for the pool's nodes."},
    {.name = "annotations", .type = TF_MAP, .element = TF_STRING, .flags = OPTIONAL,
     .api = "spec.customAnnotations", .as_written = without_spots_keys,
     .doc = "Annotations for the pool's nodes."},
    {.name = "taints", .type = TF_LIST, .fields = taint_fields, .flags = OPTIONAL,
     .api = "spec.customTaints", .as_written = taints_as_written,
     .doc = "Taints for the pool's nodes."},
    {0},
};
// clang-format on

static bool is_valid_word(const char *text) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    size_t length = strlen(text);
    return length && length <= 63 && strspn(text, allowed) == length && !strchr("._-", text[0]) &&
           !strchr("._-", text[length - 1]);
}

/* Only a warning, since Spot may store such a key and just not apply it. */
static void check_pair(spot_op *op, const char *attribute, const char *key, const char *value) {
    const char *slash = key ? strchr(key, '/') : NULL;
    bool has_bad_prefix =
        slash && !spot_is_name(tf_copy_bytes(op->arena, key, (size_t)(slash - key)));
    if (key && (has_bad_prefix || !is_valid_word(slash ? slash + 1 : key)))
        spot_warn_of_risk(op, TF_AT(attribute), "Kubernetes would refuse this key",
                          "In %s, \"%s\" is not valid. A key is an optional lowercase domain and a "
                          "slash, and then 1 to 63 letters, digits, dots, underscores and hyphens "
                          "that start and end with a letter or digit.",
                          attribute, key);
    if (value && *value && !is_valid_word(value))
        spot_warn_of_risk(
            op, TF_AT(attribute), "Kubernetes would refuse this value",
            "In %s, \"%s\" is not valid. A value is at most 63 letters, digits, dots, underscores "
            "and hyphens that start and end with a letter or digit.",
            attribute, value);
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (op->plan.type == SPOT_PLAN_REPLACE_AGAIN) return;
    const tf_value *labels = spot_newly_planned(change, "labels"),
                   *annotations = spot_newly_planned(change, "annotations"),
                   *taints = spot_newly_planned(change, "taints");
    for (size_t i = 0; i < labels->count; i++)
        check_pair(op, "labels", labels->items[i].key, tf_text(labels->items[i].value));
    for (size_t i = 0; i < annotations->count; i++)
        check_pair(op, "annotations", annotations->items[i].key, NULL);
    for (size_t i = 0; i < taints->count; i++)
        check_pair(op, "taints", tf_text(tf_get(taints->items[i].value, "key")),
                   tf_text(tf_get(taints->items[i].value, "value")));
}

const spot_feature spot_node_metadata = {.fields = fields, .check_plan = check_plan};
