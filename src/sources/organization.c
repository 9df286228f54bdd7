#include "api/auth/organizations.h"
#include "sources/lookup.h"
#include "sources/sources.h"

static const spot_field fields[] = {
    STATUS_FIELD("id", TF_STRING, "id", "Its ID, such as `org_AbC123`."),
    STATUS_FIELD("name", TF_STRING, "name", "Its name."),
    STATUS_FIELD("display_name", TF_STRING, "display_name", "Its name in the console."),
    STATUS_FIELD("namespace", TF_STRING, "namespace", "The namespace that holds its objects."),
    {0},
};

static bool read_organization(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    if (!spot_connect(&op, &tf_null)) return false;
    spot_result result = spot_find_organization(&op.api);
    if (result.status != SPOT_OK) return spot_fail(&op, "read the organisation", result, NULL);
    *state = spot_decode_object(
        &op, fields, tf_with(op.arena, result.body, "namespace", tf_string(op.arena, op.namespace)),
        *state);
    return *state;
}

const spot_source spot_organization_source = {
    .name = "spot_organization",
    .doc = "The organisation that the provider's token is for.",
    .fields = fields,
    .read = read_organization};
