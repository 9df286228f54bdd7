#include "lifecycle/items.h"

#include "value/codec.h"

const tf_value *tf_item_beside(const tf_value *earlier, const tf_value *value, size_t index) {
    if (value->type == TF_MAP) return tf_get(earlier, value->items[index].key);
    return index < earlier->count ? earlier->items[index].value : &tf_null;
}

const tf_value **tf_pair_items(tf_call *call, const tf_attribute *collection,
                               const tf_value *earlier, const tf_value *value,
                               tf_item_test *is_same) {
    const tf_value **paired = TF_NEW(call->arena, const tf_value *, value->count);
    bool *is_taken = TF_NEW(call->arena, bool, earlier->count);
    tf_attribute item = tf_element_type(collection);
    for (size_t i = 0; i < value->count; i++) {
        paired[i] = collection->type == TF_SET ? &tf_null : tf_item_beside(earlier, value, i);
        for (size_t tried = 0; collection->type == TF_SET && tried < earlier->count; tried++) {
            /* Start at the same place: sets are mostly in the same order. */
            size_t at = (i + tried) % earlier->count;
            if (is_taken[at] ||
                !is_same(call, &item, earlier->items[at].value, value->items[i].value))
                continue;
            is_taken[at] = true;
            paired[i] = earlier->items[at].value;
            break;
        }
    }
    return paired;
}

bool tf_holds_attribute(const tf_attribute *type, bool (*test)(const tf_attribute *inner)) {
    for (const tf_attribute *each = type->attributes; each && each->name; each++)
        if (test(each) || tf_holds_attribute(each, test)) return true;
    return type->item && (test(type->item) || tf_holds_attribute(type->item, test));
}
