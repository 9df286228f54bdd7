#include "sources/filter.h"

#include <string.h>
#include <strings.h>

#include "engine/money.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

const spot_field spot_filter_fields[] = {
    {.name = "name", .type = TF_STRING, .flags = REQUIRED, .doc = "What to filter on."},
    {.name = "values",
     .type = TF_SET,
     .element = TF_STRING,
     .flags = REQUIRED,
     .doc = "The filter matches if any of these does."},
    {0},
};

/* Spot's "GB" is binary (3.75GB is 3840 MiB), so both spellings of a unit are the same. */
static const char *gigabytes_in(const char *unit) {
    static const struct {
        char letter;
        const char *gigabytes;
    } units[] = {{'m', "0.0009765625"}, {'g', "1"}, {'t', "1024"}};
    static const char *const endings[] = {"", "b", "i", "ib"};
    for (size_t i = 0; i < TF_COUNT(units); i++)
        for (size_t j = 0; j < TF_COUNT(endings); j++)
            if ((*unit | 0x20) == units[i].letter && strcasecmp(unit + 1, endings[j]) == 0)
                return units[i].gigabytes;
    return NULL;
}

const char *spot_quantity_in(tf_arena *arena, spot_filter_type type, const tf_value *raw) {
    if (!tf_text(raw)) return spot_price_in(arena, raw);
    const char *text = tf_text_trim(arena, raw->text);
    size_t length = type == SPOT_BY_SIZE ? strcspn(text, " mMgGtT") : strlen(text);
    const char *amount = spot_price_in(arena, tf_string_bytes(arena, text, length));
    const char *factor = text[length] ? gigabytes_in(tf_text_trim(arena, text + length)) : "1";
    return amount && factor ? tf_decimal_multiply(arena, amount, factor) : NULL;
}

enum { BELOW = 1, SAME = 2, ABOVE = 4 };

typedef struct {
    unsigned accepts;
    const char *number; /* NULL if the text is not a comparison. */
} comparison;

static comparison read_comparison(tf_arena *arena, spot_filter_type type, const char *text) {
    static const struct {
        const char *sign;
        unsigned accepts;
    } operators[] = {{"==", SAME},
                     {"!=", BELOW | ABOVE},
                     {"<=", BELOW | SAME},
                     {">=", SAME | ABOVE},
                     {"<", BELOW},
                     {">", ABOVE},
                     {"", SAME}};
    text = tf_text_trim(arena, text);
    size_t found = 0;
    while (!tf_text_starts_with(text, operators[found].sign)) found++;
    const tf_value *operand = tf_string(arena, text + strlen(operators[found].sign));
    return (comparison){operators[found].accepts, spot_quantity_in(arena, type, operand)};
}

static const spot_filter_key *find_key(const spot_filter_key *keys, const tf_value *filter) {
    while (keys->name && !tf_text_equal(keys->name, tf_text(tf_get(filter, "name")))) keys++;
    return keys->name ? keys : NULL;
}

static void validate_filter(tf_call *call, const spot_filter_key *keys, const tf_path *path,
                            const tf_value *filter) {
    const char *name = tf_text(tf_get(filter, "name"));
    const spot_filter_key *key = find_key(keys, filter);
    if (name && !key) {
        const char *known = "";
        for (; keys->name; keys++) known = tf_text_list_add(call->arena, known, keys->name);
        tf_error(call, &(tf_path){.parent = path, .name = "name"}, "Unknown filter",
                 "There is no filter \"%s\". The filters are: %s.", name, known);
    }
    const tf_value *values = tf_get(filter, "values");
    for (size_t i = 0; key && key->type != SPOT_BY_TEXT && i < values->count; i++) {
        const char *text = tf_text(values->items[i].value);
        if (text && !read_comparison(call->arena, key->type, text).number)
            tf_error(call, &(tf_path){.parent = path, .name = "values"}, "Invalid comparison",
                     "\"%s\" is not a value for %s. Write a number%s, alone or after ==, !=, <, "
                     "<=, > or >=.",
                     text, name, key->type == SPOT_BY_SIZE ? " of GB, with or without a unit" : "");
    }
}

bool spot_filters_validate(tf_call *call, const spot_filter_key *keys, const tf_value *filters) {
    for (size_t i = 0; i < filters->count; i++)
        validate_filter(call, keys, &(tf_path){.parent = TF_AT("filters"), .index = i},
                        filters->items[i].value);
    return !call->failed;
}

static bool value_matches(tf_arena *arena, const spot_filter_key *key, const char *wanted,
                          const tf_value *actual) {
    if (key->type == SPOT_BY_TEXT)
        return tf_text_equal(wanted, tf_text(actual) ? actual->text : "");
    /* Spot leaves out a status count of 0. A price that is left out is not known. */
    if (tf_is_null(actual) && tf_text_starts_with(key->name, "status.")) actual = &tf_zero;
    const char *number = spot_quantity_in(arena, key->type, actual);
    comparison test = read_comparison(arena, key->type, wanted);
    if (!number || !test.number) return false;
    int order = tf_decimal_compare(number, test.number);
    return test.accepts & (order < 0 ? BELOW : order > 0 ? ABOVE : SAME);
}

static bool filter_matches(tf_arena *arena, const spot_filter_key *keys, const tf_value *filter,
                           const tf_value *object) {
    const spot_filter_key *key = find_key(keys, filter);
    const tf_value *values = tf_get(filter, "values");
    for (size_t i = 0; key && i < values->count; i++) {
        const char *wanted = tf_text(values->items[i].value);
        if (wanted && value_matches(arena, key, wanted, tf_dig(object, key->api))) return true;
    }
    return false;
}

const tf_value *spot_filters_apply(tf_arena *arena, const spot_filter_key *keys,
                                   const tf_value *filters, const tf_value *objects) {
    tf_builder matches = {.arena = arena};
    for (size_t i = 0; i < objects->count; i++) {
        const tf_value *object = objects->items[i].value;
        size_t passed = 0;
        while (passed < filters->count &&
               filter_matches(arena, keys, filters->items[passed].value, object))
            passed++;
        if (passed == filters->count) tf_push(&matches, object);
    }
    return tf_build(&matches, TF_LIST);
}
