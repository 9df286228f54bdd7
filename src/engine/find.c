#include "engine/find.h"

#include <stdlib.h>
#include <string.h>

#include "api/cache/fetch_cache.h"
#include "api/cache/list_cache.h"
#include "api/http/url.h"
#include "tfplugin6/text.h"

static int by_key(const void *a, const void *b) {
    return strcmp(((const tf_item *)a)->key, ((const tf_item *)b)->key);
}

/* Maps each child's name to the list of its entries. */
static const tf_value *entries_by_child(tf_arena *arena, const spot_parent *link,
                                        const tf_value *parent) {
    const tf_value *all = tf_dig(parent, link->entries);
    tf_builder sorted = {.arena = arena}, groups = {.arena = arena};
    for (size_t i = 0; i < all->count; i++) {
        const char *owner = tf_text(tf_get(all->items[i].value, link->entry_owner));
        /* The position keeps a child's entries in their order. */
        if (spot_is_name(owner))
            tf_put(&sorted, tf_format(arena, "%s %010zu", owner, i), all->items[i].value);
    }
    if (sorted.count) qsort(sorted.items, sorted.count, sizeof(tf_item), by_key);
    for (size_t i = 0; i < sorted.count;) {
        const tf_value *owner = tf_get(sorted.items[i].value, link->entry_owner);
        tf_builder own = {.arena = arena};
        for (;
             i < sorted.count && tf_equal(owner, tf_get(sorted.items[i].value, link->entry_owner));
             i++)
            tf_push(&own, sorted.items[i].value);
        tf_put(&groups, owner->text, tf_build(&own, TF_LIST));
    }
    return tf_build(&groups, TF_MAP);
}

typedef struct {
    const spot_op *op;
    const char *name;
    tf_millis since;
} parent_request;

static spot_result fetch_entries(const spot_api *api, const void *context) {
    const parent_request *request = context;
    spot_collection parents = spot_parents_of(request->op);
    spot_result parent = request->since ? spot_poll(api, parents, request->name, request->since)
                                        : spot_get_shared(api, parents, request->name);
    /* The parent's NotFound says nothing of the child. */
    if (parent.status == SPOT_NOT_FOUND) return spot_success(&tf_empty_map);
    if (parent.status != SPOT_OK) return parent;
    return spot_success(entries_by_child(api->arena, &request->op->kind->parent, parent.body));
}

spot_result spot_with_parent(const spot_op *op, const spot_api *api, spot_result result,
                             tf_millis since) {
    if (result.status != SPOT_OK || !op->kind->parent.entries) return result;
    parent_request request = {op, spot_parent_name(op->kind, result.body), since};
    if (!spot_is_name(request.name)) return result;
    /* A refresh of many children reads and sorts their parent once. */
    bool is_shared = !since && spot_client_settings(api->client)->shares_reads &&
                     !spot_client_has_written(api->client);
    spot_result entries = is_shared ? spot_fetch_once(api, op->kind->parent.plural, request.name,
                                                      fetch_entries, &request)
                                    : fetch_entries(api, &request);
    if (entries.status != SPOT_OK) return entries;
    return spot_success(tf_with(api->arena, result.body, SPOT_FROM_PARENT,
                                tf_get(entries.body, spot_name_of(result.body))));
}

spot_result spot_fetch_object(const spot_op *op) {
    return spot_with_parent(op, &op->api,
                            spot_get_shared(&op->api, spot_collection_of(op), op->name), 0);
}

void spot_warn_if_being_deleted(spot_op *op, const tf_value *object) {
    if (spot_is_being_deleted(object))
        tf_warning(op->call, NULL, "Being deleted",
                   "Spot is deleting the %s. It can no longer be changed, and once it is gone, a "
                   "configuration that has it plans a new one.",
                   spot_subject(op));
}

const tf_value *spot_split_id(spot_op *op, const char *id) {
    const char *slash = strchr(id, '/');
    op->name = slash ? slash + 1 : id;
    return slash ? tf_string_bytes(op->arena, id, (size_t)(slash - id)) : &tf_null;
}

static const char *bare_name(const char *id) {
    const char *slash = strchr(id, '/');
    return slash ? slash + 1 : id;
}

const tf_value *spot_lookup_key(tf_call *call, const tf_value *config, const char *const *keys) {
    const tf_value *chosen = &tf_null;
    for (const char *const *key = keys; *key; key++) {
        const tf_value *value = tf_get(config, *key);
        if (tf_is_unknown(value)) return value;
        if (tf_is_empty(value)) continue;
        if (tf_text(chosen) && !tf_text_equal(bare_name(chosen->text), bare_name(value->text))) {
            tf_error(call, TF_AT(*key), "Conflicting names",
                     "Both \"%s\" and \"%s\" are given. Set only %s.", chosen->text, value->text,
                     *keys);
            return NULL;
        }
        /* The longer form names the organisation too. */
        if (value->length > chosen->length) chosen = value;
    }
    if (tf_text(chosen)) return chosen;
    tf_error(call, TF_AT(*keys), "Missing name", "Set %s to the name to look up.", *keys);
    return NULL;
}

const tf_value *spot_find_by_id(spot_op *op, const char *id, const char *if_missing) {
    const tf_value *namespace = spot_split_id(op, id);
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
    /* By name, since a shared list would miss what another provider alias has just written. */
    spot_result result = spot_get(&op->api, spot_collection_of(op), op->name);
    result = spot_with_parent(op, &op->api, result, tf_now());
    if (result.status == SPOT_OK) return result.body;
    if (result.status == SPOT_NOT_FOUND)
        tf_error(op->call, NULL, "Not found", "There is no %s in %s. %s", spot_subject(op),
                 op->namespace, if_missing ? if_missing : form);
    else
        spot_fail_to(op, "read", result, NULL);
    return NULL;
}
