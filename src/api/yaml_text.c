#include "api/yaml_text.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "tfplugin6/buffer.h"
#include "tfplugin6/text.h"

typedef struct {
    tf_arena *arena;
    yaml_parser_t parser;
    const char *problem;
} reader;

static const tf_value *refuse(reader *input, const char *problem) {
    if (!input->problem) input->problem = problem;
    return NULL;
}

static const tf_value *from_scalar(reader *input, const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length) return refuse(input, "holds a NUL character");
    bool is_null = !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
    return is_null && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
               ? &tf_null
               : tf_string(input->arena, text);
}

static const tf_value *read_node(reader *input, int depth);

static const tf_value *read_collection(reader *input, tf_type type, int depth) {
    if (depth > TF_MAX_DEPTH) return refuse(input, "is nested deeper than the limit of 128 levels");
    tf_builder items = {.arena = input->arena};
    for (const tf_value *first; (first = read_node(input, depth));) {
        const tf_value *value = type == TF_MAP ? read_node(input, depth) : first;
        if (!value) return NULL;
        if (type == TF_MAP && !tf_text(first)) return refuse(input, "has a key that is not text");
        tf_put(&items, type == TF_MAP ? first->text : NULL, value);
    }
    const tf_value *built = tf_build(&items, type);
    return built ? built : refuse(input, "has the same key twice");
}

/* NULL at the end of a collection or of the text, and on failure. */
static const tf_value *read_node(reader *input, int depth) {
    yaml_event_t event;
    if (input->problem) return NULL;
    if (!yaml_parser_parse(&input->parser, &event))
        return refuse(input, tf_format(input->arena, "is not valid YAML (line %zu: %s)",
                                       input->parser.problem_mark.line + 1, input->parser.problem));
    yaml_event_type_t type = event.type;
    const tf_value *scalar = type == YAML_SCALAR_EVENT ? from_scalar(input, &event) : NULL;
    yaml_event_delete(&event);
    switch (type) {
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT: return read_node(input, depth);
    case YAML_MAPPING_START_EVENT: return read_collection(input, TF_MAP, depth + 1);
    case YAML_SEQUENCE_START_EVENT: return read_collection(input, TF_LIST, depth + 1);
    case YAML_ALIAS_EVENT: return refuse(input, "uses a YAML alias, which is not supported");
    default: return scalar;
    }
}

const tf_value *spot_yaml_parse(const char **problem, tf_arena *arena, const char *text,
                                size_t length) {
    reader input = {.arena = arena};
    if (!yaml_parser_initialize(&input.parser)) tf_must(NULL);
    yaml_parser_set_input_string(&input.parser, (const unsigned char *)text, length);
    /* libyaml knows UTF-16 only by its byte-order mark. */
    if (length >= 2 && !text[0] != !text[1])
        yaml_parser_set_encoding(&input.parser,
                                 text[0] ? YAML_UTF16LE_ENCODING : YAML_UTF16BE_ENCODING);
    const tf_value *value = read_node(&input, 0);
    yaml_parser_delete(&input.parser);
    *problem = input.problem;
    return input.problem ? NULL : value ? value : &tf_null;
}

static int add_scalar(yaml_document_t *document, const char *text, yaml_scalar_style_t style) {
    /* libyaml would let a surrogate through, and then refuse to read it back. */
    if (!tf_utf8_is_valid(text, strlen(text))) return 0;
    return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, (int)strlen(text), style);
}

/* Returns the node's number, or 0. Strings are always quoted, so "true" and "007" stay text. */
static int add_node(yaml_document_t *document, const tf_value *value) {
    if (value->type == TF_STRING)
        return add_scalar(document, value->text, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    if (value->type == TF_BOOL)
        return add_scalar(document, value->truth ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
    if (value->type < TF_LIST)
        return add_scalar(document, value->text ? value->text : "null", YAML_PLAIN_SCALAR_STYLE);
    int node = value->type == TF_MAP
                   ? yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE)
                   : yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    for (size_t i = 0; node && i < value->count; i++) {
        const tf_item *item = &value->items[i];
        int child = add_node(document, item->value);
        int key = item->key ? add_scalar(document, item->key, YAML_ANY_SCALAR_STYLE) : child;
        if (!child || !key) return 0;
        if (!(item->key ? yaml_document_append_mapping_pair(document, node, key, child)
                        : yaml_document_append_sequence_item(document, node, child)))
            tf_must(NULL);
    }
    return node;
}

static int append(void *buffer, unsigned char *bytes, size_t length) {
    return tf_buffer_append(buffer, bytes, length);
}

const char *spot_yaml_print(tf_arena *arena, const tf_value *value) {
    tf_buffer text = {.limit = SIZE_MAX / 2};
    yaml_document_t document;
    yaml_emitter_t emitter;
    if (!yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1) ||
        !yaml_emitter_initialize(&emitter))
        tf_must(NULL);
    yaml_emitter_set_output(&emitter, append, &text);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_set_unicode(&emitter, 1);
    bool built = add_node(&document, value);
    if (!built) yaml_document_delete(&document);
    bool written = built && yaml_emitter_dump(&emitter, &document); /* It frees the document. */
    yaml_emitter_delete(&emitter);
    const char *printed = tf_buffer_finish(&text, arena);
    return written ? printed : NULL;
}
