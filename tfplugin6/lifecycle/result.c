#include "lifecycle/result.h"

#include "lifecycle/items.h"
#include "value/codec.h"

static bool has_equivalent(const tf_attribute *attribute) { return attribute->equivalent; }

/* True if they differ only in what the provider sets, or what `earlier` did not know. */
static bool has_same_arguments(const tf_attribute *type, const tf_value *earlier,
                               const tf_value *result) {
    if (!tf_is_wholly_known(earlier) && type->type != TF_OBJECT) return true;
    if (type->type != TF_OBJECT || !tf_is_present(earlier))
        return tf_is_unknown(earlier) || tf_equal(earlier, result);
    for (const tf_attribute *each = type->attributes; each->name; each++)
        if ((each->flags & (TF_COMPUTED | TF_OPTIONAL)) != TF_COMPUTED &&
            !has_same_arguments(each, tf_get(earlier, each->name), tf_get(result, each->name)))
            return false;
    return true;
}

static bool is_same_item(tf_call *call, const tf_attribute *item, const tf_value *earlier,
                         const tf_value *result) {
    return has_same_arguments(item, earlier, tf_keep_equivalents(call, item, earlier, result));
}

const tf_value *tf_keep_equivalents(tf_call *call, const tf_attribute *type,
                                    const tf_value *earlier, const tf_value *result) {
    if (!tf_is_present(earlier) || !tf_is_present(result) || tf_equal(earlier, result))
        return result;
    /* A test that holds one way only, such as "is older than", must not hide a real change. */
    if (type->equivalent && tf_is_wholly_known(earlier) && tf_is_wholly_known(result) &&
        type->equivalent(call, type, earlier, result) &&
        type->equivalent(call, type, result, earlier))
        return earlier;
    if (!tf_holds_attribute(type, has_equivalent)) return result;
    if (type->type == TF_OBJECT) {
        for (const tf_attribute *each = type->attributes; each->name; each++)
            result = tf_with(call->arena, result, each->name,
                             tf_keep_equivalents(call, each, tf_get(earlier, each->name),
                                                 tf_get(result, each->name)));
        return result;
    }
    const tf_value **before = tf_pair_items(call, type, earlier, result, is_same_item);
    tf_attribute item = tf_element_type(type);
    tf_builder items = {.arena = call->arena};
    for (size_t i = 0; i < result->count; i++)
        tf_put(&items, result->items[i].key,
               tf_keep_equivalents(call, &item, before[i], result->items[i].value));
    return tf_build(&items, result->type);
}

static bool keeps_promise(const tf_value *planned, const tf_value *result) {
    if (tf_is_wholly_known(planned)) return tf_equal(planned, result);
    if (tf_is_unknown(planned)) return true;
    if (planned->type != result->type) return false;
    /* Items that were unknown may have turned out alike. */
    if (planned->type == TF_SET) return result->count <= planned->count;
    for (size_t i = 0; i < planned->count; i++)
        if (!keeps_promise(planned->items[i].value, tf_item_beside(result, planned, i)))
            return false;
    return planned->count == result->count;
}

/* Terraform checks this itself; Pulumi does not. */
bool tf_check_against_plan(tf_call *call, const tf_schema *schema, const tf_value *planned,
                           const tf_value *result) {
    if (tf_is_null(result) && !tf_is_null(planned))
        return tf_error(call, NULL, "Provider bug",
                        "The create or update callback returned true, and left the state null.");
    bool kept = true;
    for (const tf_attribute *each = schema->attributes; each && each->name; each++) {
        if (each->flags & TF_WRITE_ONLY) continue;
        const tf_value *got = tf_get(result, each->name);
        if (!tf_is_wholly_known(got) || !keeps_promise(tf_get(planned, each->name), got))
            kept = tf_error(call, TF_AT(each->name), "Provider bug",
                            "After the apply, %s is not what the plan said.", each->name);
    }
    return kept;
}
