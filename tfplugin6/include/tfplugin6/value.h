/* Immutable values. They share subtrees, so a value is valid only while every arena that holds a
 * part of it is; tf_clone copies all of it into one arena. Only tf_build and TF_MAP_OF can return
 * NULL, for a map with the same key twice. */
#ifndef TFPLUGIN6_VALUE_H
#define TFPLUGIN6_VALUE_H

#include <stdbool.h>
#include <stdint.h>

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TF_MAX_DEPTH 128

typedef enum {
    TF_NULL,
    TF_UNKNOWN,
    TF_BOOL,
    TF_NUMBER,
    TF_STRING,
    TF_LIST,
    TF_SET,
    TF_MAP,
    TF_OBJECT /* In schemas only: an object's value is a TF_MAP. */
} tf_type;

typedef struct tf_value tf_value;

typedef struct {
    const char *key; /* NULL in lists and sets. */
    const tf_value *value;
} tf_item;

struct tf_value {
    tf_type type;
    bool truth;
    bool from_double; /* A number goes back in the form in which it came. */
    const char *text; /* A string, or a number's decimal, which the library gives as canonical. It
                         ends with a NUL. */
    size_t length;
    const tf_item *items; /* A map's are sorted by key. */
    size_t count;
    /* The library sets it on a map that holds every attribute of a schema. In a build with a
     * sanitizer, reading or writing any other key of such a map ends the process. */
    bool follows_schema;
};

/* Initialisers for constants. */
#define TF_STRING_CONSTANT(literal) \
    { .type = TF_STRING, .text = (literal), .length = sizeof(literal) - 1 }
/* It takes a decimal literal with no suffix, or a macro that stands for one. */
#define TF_NUMBER_CONSTANT(literal) TF_NUMBER_AS_WRITTEN(literal)
#define TF_NUMBER_AS_WRITTEN(literal) \
    { .type = TF_NUMBER, .text = #literal, .length = sizeof(#literal) - 1 }

extern const tf_value tf_null, tf_unknown, tf_true, tf_false;
extern const tf_value tf_zero, tf_empty_string, tf_empty_list, tf_empty_set, tf_empty_map;

/* Text is copied. NULL text gives null. */
const tf_value *tf_bool(bool truth);
const tf_value *tf_string(tf_arena *arena, const char *text);
const tf_value *tf_string_bytes(tf_arena *arena, const char *bytes, size_t length);
const tf_value *tf_number(tf_arena *arena, const char *canonical);
const tf_value *tf_integer(tf_arena *arena, int64_t number);

/* Collects items: start from `{.arena = arena}`. Keys are borrowed, not copied. */
typedef struct {
    tf_arena *arena;
    tf_item *items;
    size_t count, capacity;
} tf_builder;

void tf_push(tf_builder *builder, const tf_value *value);
void tf_put(tf_builder *builder, const char *key, const tf_value *value);
/* NULL if a map has the same key twice. */
const tf_value *tf_build(tf_builder *builder, tf_type type);

/* TF_MAP_OF(arena, {"key", value}, ...) */
const tf_value *tf_map_of(tf_arena *arena, const tf_item *items, size_t count);
#ifdef __cplusplus
extern "C++" template <size_t count>
const tf_value *tf_map_of_array(tf_arena *arena, const tf_item (&items)[count]) {
    return tf_map_of(arena, items, count);
}
#define TF_MAP_OF(arena, ...) tf_map_of_array((arena), {__VA_ARGS__})
#else
#define TF_MAP_OF(arena, ...) \
    tf_map_of((arena), (const tf_item[]){__VA_ARGS__}, TF_COUNT(((const tf_item[]){__VA_ARGS__})))
#endif

/* Null when there is no such key or `map` is not a map; unknown when `map` is. */
const tf_value *tf_get(const tf_value *map, const char *key);
/* The same along a dotted path, such as "spec.region". */
const tf_value *tf_dig(const tf_value *map, const char *path);
/* A copy with one key, or one dotted path, set. What is not a map counts as an empty one. */
const tf_value *tf_with(tf_arena *arena, const tf_value *map, const char *key,
                        const tf_value *value);
const tf_value *tf_with_path(tf_arena *arena, const tf_value *map, const char *path,
                             const tf_value *value);

bool tf_is_null(const tf_value *value);
bool tf_is_unknown(const tf_value *value);
/* Neither null nor unknown. */
bool tf_is_present(const tf_value *value);
/* Null, "", or a collection with no items. */
bool tf_is_empty(const tf_value *value);
bool tf_is_wholly_known(const tf_value *value);
/* Numbers compare by value and sets in any order. An unknown equals nothing. */
bool tf_equal(const tf_value *a, const tf_value *b);

/* A string's text, or NULL for any other value. */
const char *tf_text(const tf_value *value);
/* False unless `value` is a whole number that fits. */
bool tf_as_integer(int64_t *number, const tf_value *value);
bool tf_holds_text(const tf_value *texts, const char *text);
/* The strings of a list or set, joined by ", ". */
const char *tf_join_texts(tf_arena *arena, const tf_value *texts);
/* "a string", "a list" and so on, for messages. */
const char *tf_type_name(tf_type type);

const tf_value *tf_clone(tf_arena *arena, const tf_value *value);
const tf_value *tf_unknowns_as_null(tf_arena *arena, const tf_value *value);

#ifdef __cplusplus
}
#endif

#endif
