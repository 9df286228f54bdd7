#include "catalogue.h"
#include "lookup.h"

// clang-format off
static const spot_field upgrade_fields[] = {
    {.name = "targets", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED, .api = "targets",
     .doc = "The versions that it can upgrade to."},
    {0},
};

static const spot_field fields[] = {
    {.name = "versions", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED,
     .doc = "Every version, oldest first."},
    {.name = "latest", .type = TF_STRING, .flags = COMPUTED, .doc = "The newest version."},
    {.name = "upgrades", .type = TF_MAP, .fields = upgrade_fields, .flags = COMPUTED,
     .api = "upgrades", .doc = "Upgrade paths, by the version to upgrade from."},
    {0},
};
// clang-format on

static bool read_versions(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    if (!spot_connect(&op, &tf_null)) return false;
    spot_result matrix = spot_version_matrix(&op.api);
    if (matrix.status != SPOT_OK)
        return spot_fail(&op, "read the Kubernetes versions", matrix, NULL);

    tf_builder upgrades = {.arena = op.arena};
    for (size_t i = 0; i < matrix.body->count; i++)
        tf_put(&upgrades, matrix.body->items[i].key,
               TF_MAP_OF(op.arena, {"targets", matrix.body->items[i].value}));
    const tf_value *versions = spot_versions_in(op.arena, matrix.body);
    *state = spot_decode_object(&op, fields,
                                TF_MAP_OF(op.arena, {"upgrades", tf_build(&upgrades, TF_MAP)}),
                                TF_MAP_OF(op.arena, {"versions", versions},
                                          {"latest", versions->items[versions->count - 1].value}));
    return *state;
}

const spot_source spot_kubernetes_versions_source = {
    .name = "spot_kubernetes_versions",
    .doc = "The Kubernetes versions that Spot offers, and the upgrades between them.",
    .fields = fields,
    .read = read_versions};
