#include "lifecycle/constraints.h"

#include <string.h>

#include "base/utf8.h"
#include "lifecycle/mistakes.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"
#include "value/codec.h"

typedef struct {
    tf_call *call;
    const tf_path *path;
    /* A diagnostic's path cannot lead into a set, so inside one it stays the set's own path. */
    bool in_set;
    bool is_argument;
} place;

static place step_into(place outer, const tf_path *step) {
    if (!outer.in_set) outer.path = step;
    return outer;
}

static const char *name_of(place at, const tf_attribute *type) {
    const char *path = tf_path_text(at.call->arena, at.path);
    return at.in_set && type->name ? tf_format(at.call->arena, "%s in %s", type->name, path) : path;
}

static const char *canonical(place at, const char *number) {
    return number ? tf_decimal_parse(at.call->arena, number, strlen(number)) : NULL;
}

static bool check_one_of(place at, const tf_attribute *type, const tf_value *value) {
    if (!value->text)
        return tf_error(at.call, at.path, "Provider bug",
                        "%s has one_of, which is only for a string or a number.",
                        name_of(at, type));
    const char *choices = "";
    for (const char *const *each = type->one_of; *each; each++) {
        if (tf_text_equal(value->type == TF_NUMBER ? canonical(at, *each) : *each, value->text))
            return true;
        choices = tf_text_list_add(at.call->arena, choices, *each);
    }
    return tf_error(at.call, at.path, "Invalid value", "%s is \"%s\". It must be one of: %s.",
                    name_of(at, type), value->text, choices);
}

/* Either bound may be NULL. */
static const char *describe_range(tf_arena *arena, const char *least, const char *most) {
    if (least && most) return tf_format(arena, "from %s to %s", least, most);
    return tf_format(arena, "of at %s %s", least ? "least" : "most", least ? least : most);
}

static bool check_number(place at, const tf_attribute *type, const char *number) {
    const char *least = canonical(at, type->at_least), *most = canonical(at, type->at_most);
    if ((!least || tf_decimal_compare(number, least) >= 0) &&
        (!most || tf_decimal_compare(number, most) <= 0) &&
        (!type->is_whole || !tf_decimal_places(number)))
        return true;
    return tf_error(at.call, at.path, "Invalid number", "%s is %s. It must be a %snumber%s%s.",
                    name_of(at, type), number, type->is_whole ? "whole " : "",
                    least || most ? " " : "",
                    least || most ? describe_range(at.call->arena, least, most) : "");
}

static bool check_length(place at, const tf_attribute *type, const tf_value *value) {
    /* Unknown items of a set may turn out alike. */
    if (value->type == TF_SET && !tf_is_wholly_known(value)) return true;
    size_t length = value->count;
    for (size_t i = 0; i < value->length; length++)
        i += tf_utf8_character_length(value->text + i, value->length - i);
    if (length >= type->min_length && (!type->max_length || length <= type->max_length))
        return true;
    tf_arena *arena = at.call->arena;
    return tf_error(
        at.call, at.path, "Invalid length", "%s has a length of %zu. It must have one %s.",
        name_of(at, type), length,
        describe_range(arena, type->min_length ? tf_format(arena, "%zu", type->min_length) : NULL,
                       type->max_length ? tf_format(arena, "%zu", type->max_length) : NULL));
}

typedef struct {
    const char *names;
    int set, unknown;
} tally;

static tally count_with(place at, const tf_attribute *own, const char *const *others,
                        const tf_value *object) {
    const tf_value *value = tf_get(object, own->name);
    tally found = {own->name, tf_is_present(value), tf_is_unknown(value)};
    for (; *others; others++) {
        if (tf_text_equal(*others, own->name)) continue;
        found.names = tf_text_list_add(at.call->arena, found.names, *others);
        found.set += tf_is_present(tf_get(object, *others));
        found.unknown += tf_is_unknown(tf_get(object, *others));
    }
    return found;
}

static bool check_siblings(place at, const tf_attribute *own, const tf_value *object) {
    for (const char *const *other = own->conflicts_with; other && *other; other++)
        if (tf_is_present(tf_get(object, own->name)) && tf_is_present(tf_get(object, *other)) &&
            !tf_text_equal(*other, own->name))
            return tf_error(at.call, at.path, "Conflicting attributes", "Set %s or %s, not both.",
                            *other, own->name);
    if (own->exactly_one_of) {
        tally found = count_with(at, own, own->exactly_one_of, object);
        if (found.set > 1 || found.set + found.unknown == 0)
            return tf_error(at.call, at.path,
                            found.set ? "Conflicting attributes" : "Missing value",
                            "Set exactly one of: %s.", found.names);
    }
    if (!own->at_least_one_of) return true;
    tally found = count_with(at, own, own->at_least_one_of, object);
    return found.set + found.unknown > 0 ||
           tf_error(at.call, at.path, "Missing value", "Set at least one of: %s.", found.names);
}

static bool check(place at, const tf_attribute *type, const tf_value *value);

static bool check_children(place at, const tf_attribute *type, const tf_value *value) {
    bool valid = true;
    if (type->type == TF_OBJECT) {
        for (const tf_attribute *each = type->attributes; each && each->name; each++) {
            tf_path step = {.parent = at.path, .name = each->name};
            valid &= check(step_into(at, &step), each, tf_get(value, each->name)) &&
                     check_siblings(step_into(at, &step), each, value);
        }
        return valid;
    }
    tf_attribute element = tf_element_type(type);
    /* In a map, a null means "no such entry". In a list or a set it has no meaning. */
    element.flags = type->type == TF_MAP ? 0 : TF_REQUIRED;
    at.in_set |= type->type == TF_SET;
    for (size_t i = 0; i < value->count; i++) {
        tf_path step = {.parent = at.path, .key = value->items[i].key, .index = i};
        valid &= check(step_into(at, &step), &element, value->items[i].value);
    }
    return valid;
}

static bool check_may_be_configured(place at, const tf_attribute *type, const tf_value *value) {
    const char *path = tf_path_text(at.call->arena, at.path);
    if (tf_is_null(value))
        return !(type->flags & TF_REQUIRED) ||
               tf_error(at.call, at.path, "Missing value", "%s is required, and must not %s null.",
                        path, at.in_set ? "hold" : "be");
    if (type->flags & TF_COMPUTED && !(type->flags & TF_OPTIONAL))
        return tf_error(at.call, at.path, "Read-only attribute",
                        "%s is set by the provider, and cannot be configured. Remove it.",
                        name_of(at, type));
    if (type->deprecated && !tf_is_unknown(value))
        tf_warning(at.call, at.path, "Deprecated attribute", "%s is deprecated. %s",
                   name_of(at, type), type->deprecated);
    return value->type != TF_STRING || strlen(value->text) == value->length ||
           tf_error(at.call, at.path, "Invalid text",
                    "%s holds a NUL character, which cannot be carried. Remove it.", path);
}

static bool check_value(place at, const tf_attribute *type, const tf_value *value) {
    if (!at.is_argument && !check_may_be_configured(at, type, value)) return false;
    if (!tf_is_present(value)) return true;
    if (type->one_of && !check_one_of(at, type, value)) return false;
    if (!(value->type == TF_NUMBER ? check_number(at, type, value->text)
                                   : check_length(at, type, value)) ||
        !check_children(at, type, value))
        return false;
    if (!type->validate || type->validate(at.call, at.path, value)) return true;
    return tf_callback_result(at.call, name_of(at, type), "validate", false);
}

static bool quotes(const char *message, const tf_value *value) {
    for (size_t i = 0; i < value->count; i++)
        if (quotes(message, value->items[i].value)) return true;
    return value->length && strstr(message, value->text);
}

/* Any validator may quote its value, so a message that holds a part of a secret is withheld. */
static bool check(place at, const tf_attribute *type, const tf_value *value) {
    tf_diagnostic **added = &at.call->diagnostics;
    while (*added) added = &(*added)->next;
    bool valid = check_value(at, type, value);
    if (!(type->flags & (TF_SENSITIVE | TF_WRITE_ONLY))) return valid;
    for (tf_diagnostic *each = *added; each; each = each->next)
        if (quotes(each->detail, value))
            each->detail = tf_format(
                at.call->arena, "%s is sensitive, so what is wrong with its value is not shown.",
                name_of(at, type));
    return valid;
}

bool tf_check_configuration(tf_call *call, const tf_attribute *type, const tf_value *config) {
    return check((place){.call = call}, type, config);
}

bool tf_check_argument(tf_call *call, const tf_attribute *type, const tf_path *path,
                       const tf_value *value) {
    return check((place){call, path, .is_argument = true}, type, value);
}
