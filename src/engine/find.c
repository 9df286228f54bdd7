#include "find.h"

#include <string.h>

#include "list_cache.h"
#include "tfplugin6/text.h"
#include "url.h"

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

spot_result spot_fetch_object(const spot_op *op) {
    return spot_with_parent(op, &op->api,
                            spot_get_shared(&op->api, spot_collection_of(op), op->name), 0);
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
    spot_result result = spot_fetch_object(op);
    if (result.status == SPOT_OK) return result.body;
    if (result.status == SPOT_NOT_FOUND)
        tf_error(op->call, NULL, "Not found", "There is no %s in %s. %s", spot_subject(op),
                 op->namespace, if_missing ? if_missing : form);
    else
        spot_fail_to(op, "read", result, NULL);
    return NULL;
}
