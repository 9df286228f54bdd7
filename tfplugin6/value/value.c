#include "tfplugin6/value.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sanitizer.h"
#include "tfplugin6/buffer.h"
#include "tfplugin6/decimal.h"

const tf_value tf_null = {.type = TF_NULL};
const tf_value tf_unknown = {.type = TF_UNKNOWN};
const tf_value tf_true = {.type = TF_BOOL, .truth = true};
const tf_value tf_false = {.type = TF_BOOL};
const tf_value tf_zero = TF_NUMBER_CONSTANT(0);
const tf_value tf_empty_string = TF_STRING_CONSTANT("");
const tf_value tf_empty_list = {.type = TF_LIST};
const tf_value tf_empty_set = {.type = TF_SET};
const tf_value tf_empty_map = {.type = TF_MAP};

static const tf_value *keep(tf_arena *arena, tf_value value) {
    tf_value *kept = TF_NEW(arena, tf_value, 1);
    *kept = value;
    return kept;
}

static const tf_value *textual(tf_arena *arena, tf_type type, const char *text, size_t length) {
    return keep(
        arena,
        (tf_value){.type = type, .text = tf_copy_bytes(arena, text, length), .length = length});
}

const tf_value *tf_bool(bool truth) { return truth ? &tf_true : &tf_false; }

const tf_value *tf_string(tf_arena *arena, const char *text) {
    return text ? textual(arena, TF_STRING, text, strlen(text)) : &tf_null;
}

const tf_value *tf_string_bytes(tf_arena *arena, const char *bytes, size_t length) {
    return textual(arena, TF_STRING, bytes, length);
}

const tf_value *tf_number(tf_arena *arena, const char *canonical) {
    return canonical ? textual(arena, TF_NUMBER, canonical, strlen(canonical)) : &tf_null;
}

const tf_value *tf_integer(tf_arena *arena, int64_t number) {
    return tf_number(arena, tf_format(arena, "%" PRId64, number));
}

void tf_put(tf_builder *builder, const char *key, const tf_value *value) {
    if (builder->count == builder->capacity) {
        builder->capacity = builder->capacity ? builder->capacity * 2 : 4;
        tf_item *larger = TF_NEW(builder->arena, tf_item, builder->capacity);
        if (builder->count) memcpy(larger, builder->items, builder->count * sizeof(tf_item));
        builder->items = larger;
    }
    builder->items[builder->count++] = (tf_item){key, value};
}

void tf_push(tf_builder *builder, const tf_value *value) { tf_put(builder, NULL, value); }

static int by_key(const void *a, const void *b) {
    return strcmp(((const tf_item *)a)->key, ((const tf_item *)b)->key);
}

const tf_value *tf_build(tf_builder *builder, tf_type type) {
    if (type == TF_MAP && builder->count > 1) {
        qsort(builder->items, builder->count, sizeof(tf_item), by_key);
        for (size_t i = 1; i < builder->count; i++)
            if (by_key(&builder->items[i - 1], &builder->items[i]) == 0) return NULL;
    }
    return keep(builder->arena,
                (tf_value){.type = type, .items = builder->items, .count = builder->count});
}

const tf_value *tf_map_of(tf_arena *arena, const tf_item *items, size_t count) {
    tf_builder map = {.arena = arena};
    for (size_t i = 0; i < count; i++) tf_put(&map, items[i].key, items[i].value);
    return tf_build(&map, TF_MAP);
}

/* Where the first `length` bytes of `key` are, or belong, among a map's items. */
static size_t position(bool *found, const tf_value *map, const char *key, size_t length) {
    size_t low = 0, high = map->count;
    *found = false;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const char *other = map->items[middle].key;
        int order = strncmp(other, key, length);
        *found = order == 0 && !other[length];
        if (*found) return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A misspelt name would otherwise read as null, or be dropped from state. */
static void report_missing_key(const tf_value *map, const char *key, size_t length) {
    if (!TF_SANITIZED || !map->follows_schema) return;
    (void)fprintf(stderr, "panic: the schema has no attribute \"%.*s\"\n", (int)length, key);
    abort();
}

static const tf_value *lookup(const tf_value *map, const char *key, size_t length) {
    if (map->type != TF_MAP) return tf_is_unknown(map) ? map : &tf_null;
    bool found;
    size_t at = position(&found, map, key, length);
    if (!found) report_missing_key(map, key, length);
    return found ? map->items[at].value : &tf_null;
}

const tf_value *tf_get(const tf_value *map, const char *key) {
    return lookup(map, key, strlen(key));
}

const tf_value *tf_dig(const tf_value *map, const char *path) {
    size_t length = strcspn(path, ".");
    const tf_value *value = lookup(map, path, length);
    return path[length] ? tf_dig(value, path + length + 1) : value;
}

const tf_value *tf_with(tf_arena *arena, const tf_value *map, const char *key,
                        const tf_value *value) {
    if (map->type != TF_MAP || !map->count)
        return TF_MAP_OF(arena, {tf_copy_text(arena, key), value});
    bool found;
    size_t at = position(&found, map, key, strlen(key)), count = map->count + !found;
    if (!found) report_missing_key(map, key, strlen(key));
    if (found && map->items[at].value == value) return map;
    tf_item *items = TF_NEW(arena, tf_item, count);
    for (size_t i = 0; i < map->count; i++) items[i + (!found && i >= at)] = map->items[i];
    items[at] = (tf_item){found ? map->items[at].key : tf_copy_text(arena, key), value};
    return keep(
        arena,
        (tf_value){
            .type = TF_MAP, .items = items, .count = count, .follows_schema = map->follows_schema});
}

const tf_value *tf_with_path(tf_arena *arena, const tf_value *map, const char *path,
                             const tf_value *value) {
    size_t length = strcspn(path, ".");
    if (!path[length]) return tf_with(arena, map, path, value);
    const char *key = tf_copy_bytes(arena, path, length);
    return tf_with(arena, map, key,
                   tf_with_path(arena, tf_get(map, key), path + length + 1, value));
}

bool tf_is_null(const tf_value *value) { return value->type == TF_NULL; }
bool tf_is_unknown(const tf_value *value) { return value->type == TF_UNKNOWN; }
bool tf_is_present(const tf_value *value) { return !tf_is_null(value) && !tf_is_unknown(value); }

bool tf_is_empty(const tf_value *value) {
    return !tf_is_unknown(value) && value->type != TF_BOOL && !value->length && !value->count;
}

bool tf_is_wholly_known(const tf_value *value) {
    for (size_t i = 0; i < value->count; i++)
        if (!tf_is_wholly_known(value->items[i].value)) return false;
    return !tf_is_unknown(value);
}

static bool is_subset(const tf_value *part, const tf_value *whole) {
    for (size_t i = 0; i < part->count; i++) {
        /* Start at the same place: equal sets are mostly in the same order. */
        size_t tried = 0;
        while (tried < whole->count &&
               !tf_equal(part->items[i].value, whole->items[(i + tried) % whole->count].value))
            tried++;
        if (tried == whole->count) return false;
    }
    return true;
}

/* A constant is spelt as its author wrote it, such as 1.0. */
static bool is_same_number(const tf_value *a, const tf_value *b) {
    if (strcmp(a->text, b->text) == 0) return true;
    if (strtod(a->text, NULL) != strtod(b->text, NULL)) return false;
    tf_arena *scratch = tf_arena_new();
    const char *first = tf_decimal_parse(scratch, a->text, a->length),
               *second = tf_decimal_parse(scratch, b->text, b->length);
    bool is_same = first && second && strcmp(first, second) == 0;
    tf_arena_free(scratch);
    return is_same;
}

bool tf_equal(const tf_value *a, const tf_value *b) {
    if (a->type != b->type || tf_is_unknown(a)) return false;
    if (a->type == TF_NUMBER) return is_same_number(a, b);
    if (a->type == TF_SET) return is_subset(a, b) && is_subset(b, a);
    if (a->truth != b->truth || a->length != b->length || a->count != b->count) return false;
    if (a->length && memcmp(a->text, b->text, a->length) != 0) return false;
    for (size_t i = 0; i < a->count; i++) {
        if (a->type == TF_MAP && by_key(&a->items[i], &b->items[i]) != 0) return false;
        if (!tf_equal(a->items[i].value, b->items[i].value)) return false;
    }
    return true;
}

const char *tf_text(const tf_value *value) { return value->type == TF_STRING ? value->text : NULL; }

static bool parse_integer(int64_t *number, const char *text) {
    char *end;
    errno = 0;
    int64_t parsed = strtoll(text, &end, 10);
    if (errno || *end) return false;
    *number = parsed;
    return true;
}

bool tf_as_integer(int64_t *number, const tf_value *value) {
    if (value->type != TF_NUMBER) return false;
    if (parse_integer(number, value->text)) return true;
    tf_arena *scratch = tf_arena_new();
    const char *canonical = tf_decimal_parse(scratch, value->text, value->length);
    bool is_integer = canonical && parse_integer(number, canonical);
    tf_arena_free(scratch);
    return is_integer;
}

bool tf_holds_text(const tf_value *texts, const char *text) {
    for (size_t i = 0; i < texts->count; i++) {
        const char *item = tf_text(texts->items[i].value);
        if (item && strcmp(item, text) == 0) return true;
    }
    return false;
}

const char *tf_join_texts(tf_arena *arena, const tf_value *texts) {
    tf_buffer joined = {.limit = SIZE_MAX / 2};
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = tf_text(texts->items[i].value);
        if (text && joined.length) tf_buffer_add(&joined, ", ");
        if (text) tf_buffer_add(&joined, text);
    }
    return tf_buffer_finish(&joined, arena);
}

const char *tf_type_name(tf_type type) {
    static const char *const names[] = {"null",   "unknown", "a boolean", "a number", "a string",
                                        "a list", "a set",   "an object", "an object"};
    return names[type];
}

const tf_value *tf_clone(tf_arena *arena, const tf_value *value) {
    tf_value copy = *value;
    if (value->text) copy.text = tf_copy_bytes(arena, value->text, value->length);
    tf_item *items = value->count ? TF_NEW(arena, tf_item, value->count) : NULL;
    for (size_t i = 0; i < value->count; i++)
        items[i] = (tf_item){tf_copy_text(arena, value->items[i].key),
                             tf_clone(arena, value->items[i].value)};
    copy.items = items;
    return keep(arena, copy);
}

const tf_value *tf_unknowns_as_null(tf_arena *arena, const tf_value *value) {
    if (tf_is_unknown(value)) return &tf_null;
    if (tf_is_wholly_known(value)) return value;
    tf_builder known = {.arena = arena};
    for (size_t i = 0; i < value->count; i++)
        tf_put(&known, value->items[i].key, tf_unknowns_as_null(arena, value->items[i].value));
    return tf_build(&known, value->type);
}
