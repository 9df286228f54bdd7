#include "api/cluster/scheduling.h"

#include <stdlib.h>

#include "tfplugin6/text.h"

static bool is(const tf_value *object, const char *key, const char *text) {
    return tf_text_equal(tf_text(tf_get(object, key)), text);
}

static bool is_same(const tf_value *a, const tf_value *b, const char *key) {
    return tf_equal(tf_get(a, key), tf_get(b, key)) ||
           (tf_is_empty(tf_get(a, key)) && tf_is_empty(tf_get(b, key)));
}

static bool tolerates(const tf_value *pod, const tf_value *taint) {
    const tf_value *tolerations = tf_dig(pod, "spec.tolerations");
    for (size_t i = 0; i < tolerations->count; i++) {
        const tf_value *each = tolerations->items[i].value;
        if ((tf_is_empty(tf_get(each, "effect")) || is_same(each, taint, "effect")) &&
            (tf_is_empty(tf_get(each, "key")) || is_same(each, taint, "key")) &&
            (is(each, "operator", "Exists") || is_same(each, taint, "value")))
            return true;
    }
    return false;
}

bool spot_tolerates_cordon(tf_arena *arena, const tf_value *pod) {
    return tolerates(pod,
                     TF_MAP_OF(arena, {"key", tf_string(arena, "node.kubernetes.io/unschedulable")},
                               {"effect", tf_string(arena, "NoSchedule")}));
}

/* Such as "500m" or "2Gi". */
static double quantity(const tf_value *value) {
    static const struct {
        const char *suffix;
        double factor;
    } units[] = {{"n", 1e-9},    {"u", 1e-6},    {"m", 1e-3},   {"k", 1e3},     {"M", 1e6},
                 {"G", 1e9},     {"T", 1e12},    {"P", 1e15},   {"Ki", 0x1p10}, {"Mi", 0x1p20},
                 {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}};
    char *suffix;
    double number = strtod(value->text ? value->text : "0", &suffix);
    for (size_t i = 0; i < TF_COUNT(units); i++)
        if (tf_text_equal(suffix, units[i].suffix)) return number * units[i].factor;
    return number;
}

/* The name of a resource that the node has too little of, or NULL. */
static const char *lacking_resource(const tf_value *pod, const tf_value *node) {
    const tf_value *containers = tf_dig(pod, "spec.containers"),
                   *allocatable = tf_dig(node, "status.allocatable");
    for (size_t i = 0; allocatable->count && i < containers->count; i++) {
        const tf_value *requests = tf_dig(containers->items[i].value, "resources.requests");
        for (size_t j = 0; requests->type == TF_MAP && j < requests->count; j++) {
            const char *name = requests->items[j].key;
            double sum = 0;
            for (size_t k = 0; k < containers->count; k++)
                sum += quantity(
                    tf_get(tf_dig(containers->items[k].value, "resources.requests"), name));
            if (sum > quantity(tf_get(allocatable, name)) * (1 + 1e-9)) return name;
        }
    }
    return NULL;
}

static bool has_labels(const tf_value *labels, const tf_value *wanted) {
    for (size_t i = 0; wanted->type == TF_MAP && i < wanted->count; i++)
        if (!tf_equal(tf_get(labels, wanted->items[i].key), wanted->items[i].value)) return false;
    return true;
}

/* In the scheduler's words, or NULL. `*subject` is what they are about. */
static const char *misfit(const char **subject, const tf_value *pod, const tf_value *node) {
    *subject = "selector";
    if (!has_labels(tf_dig(node, "metadata.labels"), tf_dig(pod, "spec.nodeSelector")))
        return "didn't match Pod's node";
    const tf_value *taints = tf_dig(node, "spec.taints");
    for (size_t i = 0; i < taints->count; i++) {
        const tf_value *taint = taints->items[i].value;
        *subject = tf_text(tf_get(taint, "key"));
        if (*subject && !is(taint, "effect", "PreferNoSchedule") && !tolerates(pod, taint))
            return "had untolerated taint";
    }
    *subject = lacking_resource(pod, node);
    return *subject ? "Insufficient" : NULL;
}

const char *spot_why_pod_fits_nowhere(tf_arena *arena, const tf_value *pod, const tf_value *nodes) {
    const char *words = "no other node can take", *subject = "pods";
    for (size_t i = 0; words && i < nodes->count; i++)
        words = misfit(&subject, pod, nodes->items[i].value);
    return words ? tf_format(arena, "%s %s", words, subject) : NULL;
}

bool spot_selects(const tf_value *selector, const tf_value *labels) {
    if (tf_is_null(selector) || !has_labels(labels, tf_get(selector, "matchLabels"))) return false;
    const tf_value *expressions = tf_get(selector, "matchExpressions");
    for (size_t i = 0; i < expressions->count; i++) {
        const tf_value *each = expressions->items[i].value;
        const char *key = tf_text(tf_get(each, "key")),
                   *value = key ? tf_text(tf_get(labels, key)) : NULL;
        bool by_value = is(each, "operator", "In") || is(each, "operator", "NotIn");
        bool is_found = value && (!by_value || tf_holds_text(tf_get(each, "values"), value));
        if (is_found != (is(each, "operator", "In") || is(each, "operator", "Exists")))
            return false;
    }
    return true;
}
