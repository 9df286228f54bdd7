/* A name of the user's own for a pool. spot_succession makes sure that only one pool has it. */
#include <string.h>

#include "engine/pulumi.h"
#include "engine/record.h"
#include "features/feature_list.h"
#include "features/replacement/pool_key.h"
#include "tfplugin6/text.h"

bool spot_validate_key(tf_call *call, const tf_path *path, const tf_value *key) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    return (key->length && key->length <= 63 && strspn(key->text, allowed) == key->length) ||
           tf_error(
               call, path, "Invalid key",
               "key is \"%s\". A key is 1 to 63 letters, digits, dots, underscores and hyphens.",
               key->text);
}

// clang-format off
static const spot_field fields[] = {
    {.name = "key", .type = TF_STRING, .flags = OPTIONAL | LOOKUP_ARGUMENT, .api = SPOT_KEY_PATH,
     .validate = spot_validate_key, .doc = "Your own name for the pool, unique in its cloudspace.",
     .usage = "A keyed pool cannot be made twice, and can change its class without losing "
              "nodes. Letters, digits, `.`, `_` and `-`, 63 at most."},
    {0},
};
// clang-format on

const char *spot_key_of(const tf_value *pool) { return tf_text(tf_dig(pool, SPOT_KEY_PATH)); }

static const char *parent_in(const spot_op *op, const tf_value *state) {
    return tf_text(tf_get(state, op->kind->parent.attribute));
}

const char *spot_scoped_key(const spot_op *op, const tf_value *state) {
    const char *key = tf_text(tf_get(state, "key")), *parent = parent_in(op, state);
    return key && parent ? tf_format(op->arena, "%s/%s/%s", op->kind->parent.plural, parent, key)
                         : NULL;
}

bool spot_refuse_shared_key(spot_op *op, const tf_value *state) {
    return tf_error(op->call, TF_AT("key"), "Two pools have the same key",
                    "Another pool or node group of this configuration has the key \"%s\" in the %s "
                    "\"%s\". Give "
                    "each its own. %s",
                    tf_get(state, "key")->text, op->kind->parent.noun, parent_in(op, state),
                    spot_how_to_destroy_despite_plan(op));
}

static void check_no_other_resource_has_it(spot_op *op, const tf_change *change) {
    /* A replacement claims the key in its second plan. */
    if (tf_change_replaces(change)) return;
    const char *own = op->name ? op->name : op->plan.replaces;
    if (!spot_claim_key_in_plan(op, spot_scoped_key(op, change->planned), own))
        spot_refuse_shared_key(op, change->planned);
}

const spot_feature spot_pool_key = {
    .fields = fields,
    .check_plan = check_no_other_resource_has_it,
};
