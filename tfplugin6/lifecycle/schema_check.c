#include <string.h>

#include "lifecycle/items.h"
#include "lifecycle/mistakes.h"
#include "tfplugin6/decimal.h"
#include "value/codec.h"

static bool is_collection(const tf_attribute *attribute) {
    return attribute->type >= TF_LIST && attribute->type <= TF_MAP;
}

static bool is_more_than_a_type(const tf_attribute *attribute) {
    return attribute->flags & ~(unsigned)(TF_REQUIRED | TF_OPTIONAL) || attribute->default_value;
}

static const char *mistake_in_shape(const tf_attribute *attribute) {
    bool primitive_items = attribute->element >= TF_BOOL && attribute->element <= TF_STRING;
    bool has_members = attribute->attributes;
    const tf_attribute *item = attribute->item;
    if (attribute->type < TF_BOOL) return "has no type";
    if (is_collection(attribute) && primitive_items + has_members + (item != NULL) != 1)
        return "needs just one of an element type, attributes and item";
    if (!is_collection(attribute) && (attribute->type == TF_OBJECT) != has_members)
        return "must have attributes if, and only if, it is an object";
    if (!item) return NULL;
    if (!is_collection(attribute)) return "has item, which is only for a collection";
    if (item->exactly_one_of || item->at_least_one_of || item->conflicts_with)
        return "has an item that names other attributes";
    return tf_holds_attribute(attribute, is_more_than_a_type)
               ? "has a default or a flag inside its item. Use attributes for that"
               : NULL;
}

static bool is_number(tf_arena *arena, const char *text) {
    return tf_decimal_parse(arena, text, strlen(text));
}

static const char *mistake_in_limits(tf_arena *arena, const tf_attribute *attribute) {
    const char *least = attribute->at_least, *most = attribute->at_most;
    if (attribute->one_of && attribute->type != TF_STRING && attribute->type != TF_NUMBER)
        return "has one_of, which is only for a string or a number";
    if ((least || most || attribute->is_whole) && attribute->type != TF_NUMBER)
        return "has at_least, at_most or is_whole, which are only for a number";
    if ((least && !is_number(arena, least)) || (most && !is_number(arena, most)))
        return "has an at_least or an at_most that is not a decimal number";
    if ((attribute->min_length || attribute->max_length) && attribute->type != TF_STRING &&
        !is_collection(attribute))
        return "has min_length or max_length, which are only for a string or a collection";
    return NULL;
}

static const char *missing_sibling(const char *const *names, const tf_attribute *siblings) {
    for (; names && *names; names++)
        if (!tf_find_attribute(siblings, *names)) return *names;
    return NULL;
}

static const char *mistake_in_type(tf_arena *arena, const tf_attribute *attribute,
                                   const tf_attribute *siblings) {
    const char *const *lists[] = {attribute->exactly_one_of, attribute->at_least_one_of,
                                  attribute->conflicts_with};
    for (size_t i = 0; i < TF_COUNT(lists); i++)
        if (missing_sibling(lists[i], siblings))
            return tf_format(arena, "names %s, which is not beside it",
                             missing_sibling(lists[i], siblings));
    const char *mistake = mistake_in_shape(attribute);
    if (!mistake) mistake = mistake_in_limits(arena, attribute);
    return mistake || !attribute->item ? mistake : mistake_in_type(arena, attribute->item, NULL);
}

static const char *mistake_in(tf_arena *arena, const tf_attribute *attribute, bool is_nested) {
    unsigned flags = attribute->flags;
    if (!(flags & TF_REQUIRED) == !(flags & (TF_OPTIONAL | TF_COMPUTED)))
        return "must be required, or else optional, computed or both";
    if (attribute->default_value && !(flags & TF_OPTIONAL && flags & TF_COMPUTED))
        return "has a default, so it must be optional and computed";
    if (flags & TF_WRITE_ONLY && flags & TF_COMPUTED) return "is both write-only and computed";
    if (flags & TF_WRITE_ONLY && is_nested) return "is nested, so it cannot be write-only";
    const char *problem;
    return attribute->default_value &&
                   !tf_conform(&problem, arena, attribute, attribute->default_value)
               ? tf_format(arena, "has a default that does not fit: %s", problem)
               : NULL;
}

static const char *mistake_in_naming(const tf_attribute *attribute, const tf_attribute *siblings) {
    if (attribute->name[strspn(attribute->name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return "has a name that is not lowercase letters, digits and underscores";
    if (tf_find_attribute(siblings, attribute->name) != attribute) return "is declared twice";
    return attribute->description ? NULL : "has no description";
}

static bool check_item(tf_call *call, const char *owner, const tf_attribute *item) {
    return !item ||
           (tf_types_check(call, owner, item->attributes) && check_item(call, owner, item->item));
}

static bool check(tf_call *call, const char *owner, const tf_attribute *attributes,
                  bool is_nested) {
    bool valid = true;
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const char *mistake = mistake_in_naming(each, attributes);
        if (!mistake) mistake = mistake_in_type(call->arena, each, attributes);
        if (!mistake) mistake = mistake_in(call->arena, each, is_nested);
        if (mistake)
            valid = tf_error(call, NULL, "Provider bug", "%s: %s %s.", owner, each->name, mistake);
        if (!check(call, owner, each->attributes, true) || !check_item(call, owner, each->item))
            valid = false;
    }
    return valid;
}

bool tf_schema_check(tf_call *call, const char *owner, const tf_attribute *attributes) {
    return check(call, owner, attributes, false);
}

bool tf_types_check(tf_call *call, const char *owner, const tf_attribute *attributes) {
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const char *mistake = mistake_in_type(call->arena, each, attributes);
        if (mistake)
            return tf_error(call, NULL, "Provider bug", "%s: %s %s.", owner, each->name, mistake);
        if (!tf_types_check(call, owner, each->attributes) || !check_item(call, owner, each->item))
            return false;
    }
    return true;
}

bool tf_function_check(tf_call *call, const tf_function *function) {
    tf_attribute result[2] = {function->returns};
    result[0].name = "the result";
    return tf_types_check(call, function->name, function->parameters) &&
           tf_types_check(call, function->name, result);
}
