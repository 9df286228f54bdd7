#include <string.h>

#include "lifecycle/mistakes.h"

static const char *mistake_in_type(const tf_attribute *attribute) {
    bool collection = attribute->type >= TF_LIST && attribute->type <= TF_MAP;
    bool primitive_items = attribute->element >= TF_BOOL && attribute->element <= TF_STRING;
    if (attribute->type < TF_BOOL) return "has no type";
    if (collection && primitive_items == (attribute->attributes != NULL))
        return "needs either an element type or attributes";
    if (!collection && (attribute->type == TF_OBJECT) != (attribute->attributes != NULL))
        return "must have attributes if, and only if, it is an object";
    if (attribute->one_of && attribute->type != TF_STRING && attribute->type != TF_NUMBER)
        return "has one_of, which is only for a string or a number";
    return NULL;
}

static const char *mistake_in(const tf_attribute *attribute, const tf_attribute *parent) {
    const unsigned modifiers = TF_REQUIRES_REPLACE | TF_USE_STATE_FOR_UNKNOWN | TF_WRITE_ONLY;
    unsigned flags = attribute->flags;
    if (attribute->name[strspn(attribute->name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return "has a name that is not lowercase letters, digits and underscores";
    if (!attribute->description) return "has no description";
    if (mistake_in_type(attribute)) return mistake_in_type(attribute);
    if (!(flags & TF_REQUIRED) == !(flags & (TF_OPTIONAL | TF_COMPUTED)))
        return "must be required, or else optional, computed or both";
    if (attribute->default_value && !(flags & TF_OPTIONAL && flags & TF_COMPUTED))
        return "has a default, so it must be optional and computed";
    if (flags & TF_WRITE_ONLY && flags & TF_COMPUTED) return "is both write-only and computed";
    if (parent && (flags & modifiers || attribute->default_value || attribute->equivalent))
        return "is nested, so it cannot have a default or a plan modifier, or be write-only";
    if (parent && flags & TF_COMPUTED && parent->flags & (TF_REQUIRED | TF_OPTIONAL))
        return "is computed inside an attribute that users set";
    return NULL;
}

static bool check(tf_call *call, const char *owner, const tf_attribute *attributes,
                  const tf_attribute *parent) {
    bool valid = true;
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const char *mistake = mistake_in(each, parent);
        for (const tf_attribute *earlier = attributes; earlier != each; earlier++)
            if (strcmp(earlier->name, each->name) == 0) mistake = "is declared twice";
        if (mistake)
            valid = tf_error(call, NULL, "Provider bug", "%s: %s %s.", owner, each->name, mistake);
        if (!check(call, owner, each->attributes, each)) valid = false;
    }
    return valid;
}

bool tf_schema_check(tf_call *call, const char *owner, const tf_attribute *attributes) {
    return check(call, owner, attributes, NULL);
}

bool tf_types_check(tf_call *call, const char *owner, const tf_attribute *attributes) {
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const char *mistake = mistake_in_type(each);
        if (mistake)
            return tf_error(call, NULL, "Provider bug", "%s: %s %s.", owner, each->name, mistake);
        if (!tf_types_check(call, owner, each->attributes)) return false;
    }
    return true;
}

bool tf_function_check(tf_call *call, const tf_function *function) {
    tf_attribute result[2] = {function->returns};
    result[0].name = "the result";
    return tf_types_check(call, function->name, function->parameters) &&
           tf_types_check(call, function->name, result);
}
