#include <string.h>

#include "api/spot/catalogue.h"
#include "sources/lookup.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field upgrade_fields[] = {
    {.name = "targets", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED, .api = "targets",
     .doc = "The versions that it can upgrade to."},
    {0},
};

static const spot_field fields[] = {
    {.name = "version_prefix", .type = TF_STRING, .flags = OPTIONAL,
     .doc = "Only the versions that start with these numbers, such as `1.33`."},
    {.name = "versions", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED,
     .doc = "The versions, oldest first."},
    {.name = "latest", .type = TF_STRING, .flags = COMPUTED, .doc = "The newest of them."},
    {.name = "upgrades", .type = TF_MAP, .fields = upgrade_fields, .flags = COMPUTED,
     .api = "upgrades", .doc = "Upgrade paths, by the version to upgrade from."},
    {0},
};
// clang-format on

/* By whole numbers, so that 1.3 does not match 1.33.0. */
static bool has_prefix(const char *version, const char *prefix) {
    if (tf_text_is_empty(prefix)) return true;
    size_t length = strlen(prefix);
    return tf_text_starts_with(version, prefix) &&
           (prefix[length - 1] == '.' || version[length] == '.' || !version[length]);
}

static bool read_versions(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    if (!spot_connect(&op, &tf_null)) return false;
    spot_result matrix = spot_version_matrix(&op.api);
    if (matrix.status != SPOT_OK)
        return spot_fail(&op, "read the Kubernetes versions", matrix, NULL);

    const char *prefix = tf_text(tf_get(*state, "version_prefix"));
    const tf_value *all = spot_versions_in(op.arena, matrix.body);
    tf_builder versions = {.arena = op.arena}, upgrades = {.arena = op.arena};
    for (size_t i = 0; i < all->count; i++) {
        const tf_value *version = all->items[i].value;
        if (!has_prefix(version->text, prefix)) continue;
        tf_push(&versions, version);
        tf_put(&upgrades, version->text,
               TF_MAP_OF(op.arena, {"targets", tf_get(matrix.body, version->text)}));
    }
    if (!versions.count)
        return tf_error(call, TF_AT("version_prefix"), "No such version",
                        "None of Spot's versions starts with \"%s\". They are: %s.", prefix,
                        tf_join_texts(op.arena, all));
    *state = tf_with(op.arena, *state, "latest", versions.items[versions.count - 1].value);
    *state = spot_decode_object(
        &op, fields, TF_MAP_OF(op.arena, {"upgrades", tf_build(&upgrades, TF_MAP)}),
        tf_with(op.arena, *state, "versions", tf_build(&versions, TF_LIST)));
    return *state;
}

const spot_source spot_kubernetes_versions_source = {
    .name = "spot_kubernetes_versions",
    .doc = "The Kubernetes versions that Spot offers, and the upgrades between them.",
    .fields = fields,
    .read = read_versions};
