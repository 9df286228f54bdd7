/* Adopting objects: one by import, or all of a kind through a list resource. */
#include "engine/find.h"
#include "engine/lifecycle.h"
#include "engine/state.h"
#include "tfplugin6/text.h"

static bool is_forbidden(const spot_kind *kind, tf_call *call, const tf_value *object) {
    return kind->forbids_import && kind->forbids_import(call, object);
}

bool spot_import(const tf_value **state, tf_call *call, const char *id, const tf_value *identity) {
    spot_op op = spot_op_for(call, &tf_null);
    if (!id) {
        const char *namespace = tf_text(tf_get(identity, "namespace"));
        const char *name = tf_text(tf_get(identity, "name"));
        id = tf_format(op.arena, "%s%s%s", namespace ? namespace : "", namespace ? "/" : "",
                       name ? name : "");
    }
    const tf_value *object = spot_find_by_id(&op, id, NULL);
    if (!object || is_forbidden(op.kind, call, object)) return false;
    const tf_value *imported = spot_state_of(&op, object, &tf_null);
    if (imported) *state = imported;
    return imported;
}

static const char *display_name(const spot_op *op, const tf_value *object) {
    const spot_workflows *own = op->kind->workflows;
    const char *name = own ? own->display_name(op->arena, object) : NULL;
    return name ? name : op->name;
}

bool spot_list_all(tf_call *call, tf_listing *listing, const tf_value *config) {
    spot_op op = spot_op_for(call, &tf_null);
    if (!spot_connect(&op, &tf_null)) return false;
    const char *listing_them = tf_format(op.arena, "list %ss", op.kind->noun);
    spot_result all = spot_list(&op.api, spot_collection_of(&op));
    if (all.status != SPOT_OK) return spot_fail(&op, listing_them, all, NULL);

    const char *wanted_parent =
        op.kind->parent.attribute ? tf_text(tf_get(config, op.kind->parent.attribute)) : NULL;
    for (size_t i = 0; i < all.body->count; i++) {
        const tf_value *object = all.body->items[i].value;
        if (spot_is_being_deleted(object) || is_forbidden(op.kind, NULL, object)) continue;
        if (wanted_parent && !tf_text_equal(wanted_parent, spot_parent_name(op.kind, object)))
            continue;
        op.name = spot_name_of(object);
        spot_result whole = spot_with_parent(&op, &op.api, spot_success(object), 0);
        if (whole.status != SPOT_OK) return spot_fail(&op, listing_them, whole, NULL);
        const tf_value *state = spot_state_of(&op, whole.body, &tf_null);
        if (!state || !tf_listing_add(listing, display_name(&op, object), state)) break;
    }
    return !call->failed;
}
