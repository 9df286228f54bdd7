#include <string.h>

#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"
#include "value/codec.h"

typedef struct {
    tf_arena *arena;
    const char *problem;
} conversion;

tf_attribute tf_element_type(const tf_attribute *collection) {
    if (collection->item) return *collection->item;
    return (tf_attribute){.type = collection->attributes ? TF_OBJECT : collection->element,
                          .attributes = collection->attributes};
}

static bool has_shape(tf_type wanted, tf_type actual) {
    if (wanted == TF_OBJECT) return actual == TF_MAP;
    if (wanted == TF_LIST || wanted == TF_SET) return actual == TF_LIST || actual == TF_SET;
    return wanted == actual;
}

static const tf_value *conform(conversion *work, const tf_attribute *type, const tf_path *path,
                               const tf_value *value) {
    if (!value && !work->problem)
        work->problem = tf_format(work->arena, "%s is a NULL pointer, not a value",
                                  tf_path_text(work->arena, path));
    if (!value || !tf_is_present(value) || work->problem) return value;
    if (type->type == TF_NUMBER && value->text) {
        const char *number = tf_decimal_parse(work->arena, value->text, value->length);
        if (value->type == TF_NUMBER && tf_text_equal(number, value->text)) return value;
        if (number) return tf_number(work->arena, number);
        work->problem = tf_format(work->arena, "%s is not a finite number of at most %d digits",
                                  tf_path_text(work->arena, path), TF_DECIMAL_MAX_LENGTH);
        return value;
    }
    if (!has_shape(type->type, value->type)) {
        work->problem = tf_format(work->arena, "%s is %s, not %s", tf_path_text(work->arena, path),
                                  tf_type_name(value->type), tf_type_name(type->type));
        return value;
    }
    if (value->type == TF_STRING && !tf_utf8_is_valid(value->text, value->length))
        work->problem =
            tf_format(work->arena, "%s is not valid UTF-8", tf_path_text(work->arena, path));
    if (type->type < TF_LIST) return value;

    tf_builder items = {.arena = work->arena};
    if (type->type == TF_OBJECT) {
        /* The value may follow another schema, so a key that it lacks is no mistake here. */
        tf_value loose = *value;
        loose.follows_schema = false;
        for (const tf_attribute *each = type->attributes; each && each->name; each++)
            tf_put(&items, each->name,
                   conform(work, each, &(tf_path){.parent = path, .name = each->name},
                           tf_get(&loose, each->name)));
        const tf_value *built = tf_build(&items, TF_MAP);
        if (!built) {
            work->problem = "the schema declares an attribute twice";
            return value;
        }
        tf_value *object = TF_NEW(work->arena, tf_value, 1);
        *object = *built;
        object->follows_schema = true;
        return object;
    }
    tf_attribute element = tf_element_type(type);
    for (size_t i = 0; i < value->count; i++) {
        tf_path step = {.parent = path, .key = value->items[i].key, .index = i};
        if (step.key && !work->problem && !tf_utf8_is_valid(step.key, strlen(step.key)))
            work->problem = tf_format(work->arena, "a key of %s is not valid UTF-8",
                                      tf_path_text(work->arena, path));
        tf_put(&items, step.key, conform(work, &element, &step, value->items[i].value));
    }
    return tf_build(&items, type->type);
}

const tf_value *tf_conform(const char **problem, tf_arena *arena, const tf_attribute *type,
                           const tf_value *value) {
    conversion work = {.arena = arena};
    value = conform(&work, type, NULL, value);
    *problem = work.problem;
    return work.problem ? NULL : value;
}

const tf_attribute *tf_find_attribute(const tf_attribute *attributes, const char *name) {
    for (const tf_attribute *each = attributes; each && each->name; each++)
        if (tf_text_equal(each->name, name)) return each;
    return NULL;
}

const char *tf_find_extra_attribute(tf_arena *arena, const tf_attribute *type, const tf_path *path,
                                    const tf_value *value) {
    if (!type->attributes && !type->item) return NULL;
    tf_attribute element = tf_element_type(type);
    for (size_t i = 0; i < value->count; i++) {
        const tf_item *item = &value->items[i];
        tf_path step = {.parent = path, .key = item->key, .index = i};
        const tf_attribute *inner = &element;
        if (type->type == TF_OBJECT) {
            step = (tf_path){.parent = path, .name = item->key};
            inner = tf_find_attribute(type->attributes, item->key);
        }
        const char *extra = inner ? tf_find_extra_attribute(arena, inner, &step, item->value)
                                  : tf_path_text(arena, &step);
        if (extra) return extra;
    }
    return NULL;
}
