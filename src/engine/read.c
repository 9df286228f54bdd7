/* From API objects, or from stored state, to today's state. */
#include <string.h>

#include "lifecycle.h"
#include "shared_reads.h"
#include "tfplugin6/text.h"
#include "url.h"

static bool belongs_to_autopilot(const tf_value *object) {
    return !tf_is_empty(
        tf_get(tf_dig(object, "metadata.labels"), "autopilotnodepool.ngpc.rxt.io/name"));
}

bool spot_is_adoptable(const tf_value *object) {
    return !belongs_to_autopilot(object) && !spot_is_being_deleted(object);
}

const char *spot_parent_name(const spot_kind *kind, const tf_value *object) {
    for (const spot_field *each = kind->fields; each->name; each++)
        if (tf_text_equal(each->name, kind->parent.attribute))
            return tf_text(tf_dig(object, each->api));
    return NULL;
}

spot_result spot_with_parent(const spot_op *op, const spot_api *api, spot_result result,
                             tf_millis since) {
    if (result.status != SPOT_OK || !op->kind->parent.is_read) return result;
    spot_collection parents = {op->kind->parent.plural, op->namespace};
    const char *name = spot_parent_name(op->kind, result.body);
    if (!spot_is_name(name)) return result;
    spot_result parent =
        since ? spot_poll(api, parents, name, since) : spot_get_shared(api, parents, name);
    /* The parent's NotFound says nothing of the child. */
    if (parent.status == SPOT_NOT_FOUND) return result;
    if (parent.status != SPOT_OK) return parent;
    return spot_success(tf_with(api->arena, result.body, "parent", parent.body));
}

const tf_value *spot_complete_state(const spot_op *op, const tf_value *state) {
    const tf_value *name = tf_string(op->arena, op->name);
    state = tf_with(op->arena, state, "id", name);
    const char *holders[] = {"name", op->kind->name_argument};
    for (size_t i = 0; i < TF_COUNT(holders) && holders[i]; i++)
        if (!tf_is_present(tf_get(state, holders[i])))
            state = tf_with(op->arena, state, holders[i], name);
    for (const spot_field *each = op->kind->fields; each->name; each++)
        if (!each->api && each->default_value && tf_is_null(tf_get(state, each->name)))
            state = tf_with(op->arena, state, each->name, each->default_value);
    return op->kind->derive ? op->kind->derive(op->arena, state) : state;
}

/* What the user wrote comes back as written, and what Spot leaves out is not a change. */
static bool keeps_stored(tf_arena *arena, const spot_field *field, const tf_value *stored,
                         const tf_value *live) {
    if (!spot_is_argument(field)) return tf_equal(stored, live);
    if (field->flags & (REQUIRED | COMPUTED) && (tf_is_null(live) || tf_is_null(stored)))
        return tf_is_null(live);
    return spot_equivalent(arena, field, stored, live);
}

/* Returns NULL after reporting a malformed object. */
static const tf_value *state_of(spot_op *op, const tf_value *object, const tf_value *prior) {
    const tf_value *state = prior;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!each->api || each->flags & SOURCE_ONLY) continue;
        const char *problem;
        const tf_value *live = spot_decode(&problem, op->arena, each, object);
        if (!live) {
            spot_fail_malformed(op, problem);
            return NULL;
        }
        if (!keeps_stored(op->arena, each, tf_get(prior, each->name), live))
            state = tf_with(op->arena, state, each->name, live);
    }
    if (op->kind->after_read) state = op->kind->after_read(op->arena, prior, state);
    return spot_complete_state(
        op, tf_with(op->arena, state, "namespace", tf_string(op->arena, op->namespace)));
}

static spot_result fetch(const spot_op *op) {
    return spot_with_parent(op, &op->api,
                            spot_get_shared(&op->api, spot_collection_of(op), op->name), 0);
}

bool spot_read(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, *state);
    if (!op.api.client) {
        tf_warning(call, NULL, "Not refreshed",
                   "The spot provider's settings are not known until apply, so the %s is shown as "
                   "it was last seen.",
                   spot_subject(&op));
        return true;
    }
    if (!spot_connect(&op, *state)) return false;
    spot_result result = fetch(&op);
    if (result.status == SPOT_NOT_FOUND) {
        if (tf_is_null(tf_get(*state, "namespace")))
            tf_warning(
                call, NULL, "Not found, and its organisation is not recorded",
                "There is no %s in %s. State from rackerlabs/spot does not say which "
                "organisation an object is in. If you did not delete it, do not apply: check "
                "that the token is for the right one.",
                spot_subject(&op), op.namespace);
        *state = &tf_null;
        return true;
    }
    if (result.status != SPOT_OK) return spot_fail_to(&op, "read", result, NULL);
    if (spot_is_being_deleted(result.body))
        tf_warning(call, NULL, "Being deleted",
                   "Spot is deleting the %s. It leaves state once it is gone.", spot_subject(&op));
    const tf_value *fresh = state_of(&op, result.body, *state);
    if (fresh) *state = fresh;
    return fresh;
}

/* Sets the operation's name, and returns the namespace, or null. */
static const tf_value *split_id(spot_op *op, const char *id) {
    const char *slash = strchr(id, '/');
    op->name = slash ? slash + 1 : id;
    return slash ? tf_string_bytes(op->arena, id, (size_t)(slash - id)) : &tf_null;
}

bool spot_upgrade(const tf_value **state, tf_call *call, int64_t stored_version) {
    (void)stored_version;
    spot_op op = spot_op_for(call, *state);
    /* rackerlabs/spot gave on-demand pools no id, and early objects no name. */
    const char *id = tf_text_is_empty(op.name) ? tf_text(tf_get(*state, "name")) : op.name;
    if (tf_text_is_empty(id) && op.kind->name_argument)
        id = tf_text(tf_get(*state, op.kind->name_argument));
    if (tf_text_is_empty(id))
        return tf_error(call, NULL, "State has no name",
                        "The stored %s has neither an id nor a name. Remove it from state, and "
                        "import it.",
                        op.kind->noun);
    const tf_value *namespace = split_id(&op, id);
    if (!tf_is_empty(namespace)) *state = tf_with(op.arena, *state, "namespace", namespace);
    *state = spot_complete_state(&op, *state);
    return true;
}

const tf_value *spot_find_by_id(spot_op *op, const char *id, const char *if_missing) {
    const tf_value *namespace = split_id(op, id);
    const char *example = op->kind->name_argument ? "prod" : "0b7f3c2e-5d1a-4c8e-9f60-2a4d8e1b7c35";
    const char *form = tf_format(op->arena,
                                 "Give the %s's name, such as \"%s\", or NAMESPACE/NAME, such as "
                                 "\"org-abc123/%s\".",
                                 op->kind->noun, example, example);
    if (!spot_is_name(op->name) || (tf_text(namespace) && !spot_is_label(namespace->text))) {
        tf_error(op->call, NULL, "Invalid ID", "\"%s\" is not valid. %s", id, form);
        return NULL;
    }
    if (!spot_connect(op, TF_MAP_OF(op->arena, {"namespace", namespace}))) return NULL;
    spot_result result = fetch(op);
    if (result.status == SPOT_OK) return result.body;
    if (result.status == SPOT_NOT_FOUND)
        tf_error(op->call, NULL, "Not found", "There is no %s in %s. %s", spot_subject(op),
                 op->namespace, if_missing ? if_missing : form);
    else
        spot_fail_to(op, "read", result, NULL);
    return NULL;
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
    if (!object) return false;
    if (belongs_to_autopilot(object))
        return tf_error(call, NULL, "Autopilot manages this pool",
                        "An Autopilot pool made the %s, and will resize or delete it. Import that "
                        "pool instead, as a spot_autopilotnodepool.",
                        spot_subject(&op));
    const tf_value *imported = state_of(&op, object, &tf_empty_map);
    if (imported) *state = imported;
    return imported;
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
        if (!spot_is_adoptable(object)) continue;
        if (wanted_parent && !tf_text_equal(wanted_parent, spot_parent_name(op.kind, object)))
            continue;
        op.name = spot_name_of(object);
        spot_result whole = spot_with_parent(&op, &op.api, spot_success(object), 0);
        if (whole.status != SPOT_OK) return spot_fail(&op, listing_them, whole, NULL);
        const tf_value *state = state_of(&op, whole.body, &tf_empty_map);
        if (!state || !tf_listing_add(listing, op.name, state)) break;
    }
    return !call->failed;
}
