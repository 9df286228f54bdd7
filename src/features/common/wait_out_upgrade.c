/* Spot is reported to take no edits while a cloudspace upgrades, in words that are not known. So a
 * refusal that comes then, and that no earlier feature explains, is waited out. */
#include "api/kube/refusal.h"
#include "api/spot/cloudspaces.h"
#include "features/feature_list.h"

static spot_refusal explain_refusal(spot_op *op, const tf_value *written, const char *message) {
    (void)message;
    const char *name = op->kind->parent.plural
                           ? spot_parent_name(op->kind, op->live ? op->live : written)
                           : op->name;
    if (!name) return (spot_refusal){0};
    spot_api scratch = spot_scratch(&op->api);
    spot_result cloudspace = spot_get(
        &scratch, (spot_collection){.plural = "cloudspaces", .namespace = op->namespace}, name);
    bool is_upgrading = cloudspace.status == SPOT_OK && spot_is_upgrading(cloudspace.body);
    tf_arena_free(scratch.arena);
    return is_upgrading ? spot_not_now : (spot_refusal){0};
}

const spot_feature spot_wait_out_upgrade = {.explain_refusal = explain_refusal};
