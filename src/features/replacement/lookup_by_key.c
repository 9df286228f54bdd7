/* A pool's data source can find it by its key, and its list resource shows that. It needs
 * spot_pool_key. */
#include "features/replacement/lineage.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/steps.h"
#include "tfplugin6/text.h"

const char *spot_key_and_name(tf_arena *arena, const tf_value *pool) {
    return spot_key_of(pool) ? tf_format(arena, "%s (%s)", spot_key_of(pool), spot_name_of(pool))
                             : NULL;
}

static bool has_key(const tf_value *pool, const void *key) {
    return tf_text_equal(spot_key_of(pool), key) && !spot_is_being_deleted(pool);
}

static const tf_value *look_up(spot_op *op, const char *key, const char *parent) {
    if (!spot_connect(op, &tf_null)) return NULL;
    /* Not from a shared list, which would miss what another provider alias has just written. */
    spot_result all = spot_list(&op->api, spot_collection_of(op));
    if (all.status != SPOT_OK) {
        spot_fail(op, "look the pool up", all, NULL);
        return NULL;
    }
    const tf_value *found = NULL;
    for (size_t i = 0; i < all.body->count; i++) {
        const tf_value *pool = all.body->items[i].value;
        if (!has_key(pool, key) ||
            (parent && !tf_text_equal(parent, spot_parent_name(op->kind, pool))))
            continue;
        if (found && !spot_is_successor(pool, found) && !spot_is_successor(found, pool)) {
            tf_error(op->call, TF_AT("key"), "Several pools have this key",
                     "\"%s\" and \"%s\" both have the key \"%s\". Set %s too.", spot_name_of(found),
                     spot_name_of(pool), key, op->kind->parent.attribute);
            return NULL;
        }
        if (!found || spot_is_successor(pool, found)) found = pool;
    }
    if (found) return tf_dig(found, "metadata.name");
    tf_error(op->call, TF_AT("key"), "Not found", "There is no %s with the key \"%s\" in %s.",
             op->kind->noun, key, parent ? parent : op->namespace);
    return NULL;
}

const tf_value *spot_find_by_key(spot_op *op, const tf_value *config, bool offline) {
    const tf_value *key = tf_get(config, "key"),
                   *parent = tf_get(config, op->kind->parent.attribute);
    if (tf_is_null(key)) return NULL;
    return offline || !tf_text(key) ? &tf_unknown : look_up(op, key->text, tf_text(parent));
}
