#include "lifecycle/defaults.h"

#include "lifecycle/mistakes.h"
#include "value/codec.h"

const tf_value *tf_with_defaults(tf_call *call, const tf_attribute *type, const tf_value *value) {
    if (tf_is_null(value) && type->default_value)
        value = tf_conform_answer(call, type, type->default_value);
    if (!value) return &tf_null;
    if (!tf_is_present(value) || !type->attributes) return value;
    if (type->type == TF_OBJECT) {
        for (const tf_attribute *each = type->attributes; each->name; each++)
            value = tf_with(call->arena, value, each->name,
                            tf_with_defaults(call, each, tf_get(value, each->name)));
        return value;
    }
    tf_attribute item = tf_element_type(type);
    tf_builder items = {.arena = call->arena};
    for (size_t i = 0; i < value->count; i++)
        tf_put(&items, value->items[i].key, tf_with_defaults(call, &item, value->items[i].value));
    return tf_build(&items, value->type);
}
