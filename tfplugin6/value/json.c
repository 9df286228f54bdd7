#include "tfplugin6/json.h"

#include <cjson/cJSON.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

static const char not_json[] = "is not valid JSON", not_utf8[] = "is not valid UTF-8";

/* Walks the text beside cJSON, which keeps neither a number's digits nor a string's length. */
typedef struct {
    tf_arena *arena;
    const char *at, *end;
    const char *problem;
    size_t digits_left; /* Numbers are held written out, and 1e1000 is short. */
} cursor;

/* Moves from a string's opening quote to its closing one. */
static void skip_string(cursor *text) {
    for (text->at++; text->at < text->end && *text->at != '"'; text->at++) {
        if (*text->at != '\\' || text->end - text->at < 2) continue;
        if (*++text->at != 'u') continue;
        char hex[5] = {0};
        if (text->end - text->at > 4) memcpy(hex, text->at + 1, 4);
        /* cJSON reads a malformed escape as a NUL too. */
        if (strspn(hex, "0123456789abcdefABCDEF") != 4) text->problem = not_json;
        if (strcmp(hex, "0000") == 0) text->problem = "holds a NUL character";
    }
}

static const char *check_limits(cursor text) {
    size_t length = (size_t)(text.end - text.at), depth = 0, values = 1;
    if (!length || memchr(text.at, '\0', length)) return not_json;
    if (!tf_utf8_is_valid(text.at, length)) return not_utf8;
    while (text.at < text.end && !text.problem) {
        char next = *text.at;
        if (next == '"') skip_string(&text);
        if ((next == '[' || next == '{') && ++depth > TF_MAX_DEPTH)
            return "is nested deeper than the limit of 128 levels";
        if ((next == ']' || next == '}') && depth) depth--;
        if ((next == ',' || next == '[' || next == '{') && ++values > TF_JSON_MAX_VALUES)
            return "holds more than the limit of 2,000,000 values";
        if (text.at < text.end) text.at++;
    }
    return text.problem;
}

/* Moves past the next number, and returns where it starts. */
static const char *skip_number(cursor *text) {
    while (text->at < text->end && !strchr("-0123456789", *text->at)) {
        if (*text->at == '"') skip_string(text);
        if (text->at < text->end) text->at++;
    }
    const char *start = text->at;
    while (text->at < text->end && strchr("+-.eE0123456789", *text->at)) text->at++;
    return start;
}

/* Before 1.7.19, cJSON refuses a number of 64 characters, and Terraform stores 0.007 * 3 with 155
 * digits. Numbers are read from the text itself, so cJSON can be given a 0 in place of a long one.
 * Returns a copy that the caller frees, or NULL if there is no such number. */
static char *with_long_numbers_blanked(cursor text) {
    const char *first = text.at;
    const size_t too_long = 64, length = (size_t)(text.end - first);
    char *copy = NULL;
    while (text.at < text.end) {
        const char *start = skip_number(&text);
        if ((size_t)(text.at - start) < too_long) continue;
        if (!copy) copy = memcpy(tf_must(malloc(length)), first, length);
        memset(copy + (start - first), ' ', (size_t)(text.at - start));
        copy[start - first] = '0';
    }
    return copy;
}

/* cJSON lists nodes in the text's order, so the next number there is this node's. */
static const tf_value *next_number(cursor *text) {
    const char *start = skip_number(text);
    const char *number = tf_decimal_parse(text->arena, start, (size_t)(text->at - start));
    if (!number) text->problem = "holds a number longer than the limit of 1,024 digits";
    size_t length = number ? strlen(number) : 0;
    if (length > text->digits_left)
        text->problem =
            "holds numbers that, written out, pass the limit of its own size plus 1 MiB";
    else
        text->digits_left -= length;
    return tf_number(text->arena, number);
}

static const tf_value *from_node(cursor *text, const cJSON *node) {
    if (cJSON_IsNumber(node)) return next_number(text);
    if (cJSON_IsString(node)) return tf_string(text->arena, node->valuestring);
    if (cJSON_IsBool(node)) return tf_bool(cJSON_IsTrue(node));
    if (cJSON_IsNull(node)) return &tf_null;
    tf_builder items = {.arena = text->arena};
    for (const cJSON *child = node->child; child && !text->problem; child = child->next)
        tf_put(&items, tf_copy_text(text->arena, child->string), from_node(text, child));
    const tf_value *value = tf_build(&items, cJSON_IsObject(node) ? TF_MAP : TF_LIST);
    if (!value) text->problem = "holds an object with the same key twice";
    return value;
}

const tf_value *tf_json_parse(const char **problem, tf_arena *arena, const char *text,
                              size_t length) {
    /* cJSON keeps its last error in a global. */
    static pthread_mutex_t parser = PTHREAD_MUTEX_INITIALIZER;
    cursor walk = {.arena = arena,
                   .at = text,
                   .end = length ? text + length : text,
                   .digits_left = length + (1 << 20)};
    *problem = check_limits(walk);
    if (*problem) return NULL;

    char *blanked = with_long_numbers_blanked(walk);
    const char *given = blanked ? blanked : text, *rest = NULL;
    pthread_mutex_lock(&parser);
    cJSON *root = cJSON_ParseWithLengthOpts(given, length, &rest, false);
    pthread_mutex_unlock(&parser);
    while (root && rest < given + length && strchr(" \t\r\n", *rest)) rest++;
    bool is_whole = root && rest == given + length;
    free(blanked);
    const tf_value *value = NULL;
    if (is_whole)
        value = from_node(&walk, root);
    else
        walk.problem = not_json;
    cJSON_Delete(root);
    *problem = walk.problem;
    return walk.problem ? NULL : value;
}

const tf_value *tf_json_read(tf_json_error *error, tf_arena *arena, const char *text,
                             size_t length) {
    const tf_value *value = tf_json_parse(&error->phrase, arena, text, length);
    bool malformed = error->phrase == not_json || error->phrase == not_utf8;
    error->code = value ? TF_JSON_OK : malformed ? TF_JSON_MALFORMED : TF_JSON_UNSUPPORTED;
    return value;
}

static cJSON *to_node(bool *cut_short, const tf_value *value) {
    if (!tf_is_present(value)) return cJSON_CreateNull();
    if (value->type == TF_BOOL) return cJSON_CreateBool(value->truth);
    if (value->type == TF_NUMBER) return cJSON_CreateRaw(value->text);
    if (value->type == TF_STRING) {
        if (strlen(value->text) != value->length) *cut_short = true;
        return cJSON_CreateStringReference(value->text);
    }
    cJSON *node = tf_must(value->type == TF_MAP ? cJSON_CreateObject() : cJSON_CreateArray());
    for (size_t i = 0; i < value->count; i++) {
        cJSON *child = tf_must(to_node(cut_short, value->items[i].value));
        if (value->type == TF_MAP)
            cJSON_AddItemToObjectCS(node, value->items[i].key, child);
        else
            cJSON_AddItemToArray(node, child);
    }
    return node;
}

char *tf_json_print(tf_arena *arena, const tf_value *value) {
    bool cut_short = false;
    cJSON *root = tf_must(to_node(&cut_short, value));
    char *printed = tf_must(cJSON_PrintUnformatted(root));
    char *text = cut_short ? NULL : tf_copy_text(arena, printed);
    cJSON_free(printed);
    cJSON_Delete(root);
    return text;
}
