/* A kind as a data source: the same rows, computed, looked up by name. */
#include <string.h>

#include "lifecycle.h"
#include "tfplugin6/text.h"

static bool is_key(const spot_kind *kind, const char *name) {
    return tf_text_equal(name, "id") || tf_text_equal(name, "name") ||
           tf_text_equal(name, kind->name_argument);
}

static const char *bare_name(const char *id) {
    const char *slash = strchr(id, '/');
    return slash ? slash + 1 : id;
}

const tf_value *spot_lookup_key(tf_call *call, const tf_value *config, const char *const *keys) {
    const tf_value *chosen = &tf_null;
    for (const char *const *key = keys; *key; key++) {
        const tf_value *value = tf_get(config, *key);
        if (tf_is_unknown(value)) return value;
        if (tf_is_empty(value)) continue;
        if (tf_text(chosen) && !tf_text_equal(bare_name(chosen->text), bare_name(value->text))) {
            tf_error(call, TF_AT(*key), "Conflicting names",
                     "Both \"%s\" and \"%s\" are given. Set only %s.", chosen->text, value->text,
                     *keys);
            return NULL;
        }
        /* The longer form names the organisation too. */
        if (value->length > chosen->length) chosen = value;
    }
    if (tf_text(chosen)) return chosen;
    tf_error(call, TF_AT(*keys), "Missing name", "Set %s to the name to look up.", *keys);
    return NULL;
}

static const tf_value *key_of(tf_call *call, const tf_value *config) {
    const spot_kind *kind = call->type_data;
    return spot_lookup_key(call, config, (const char *[]){"name", "id", kind->name_argument, NULL});
}

static bool validate(tf_call *call, const tf_value *config) { return key_of(call, config); }

static bool read_source(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *config = *state;
    const char *id = tf_text(key_of(call, config)), *problem;
    const tf_value *object = spot_find_by_id(&op, id ? id : "", NULL);
    if (!object) return false;
    const tf_value *found = spot_decode_all(&problem, op.arena, op.kind->fields, object, config);
    if (!found) return spot_fail_malformed(&op, problem);
    found = tf_with(op.arena, found, "namespace", tf_string(op.arena, op.namespace));
    *state = spot_complete_state(&op, found);
    if (tf_text(tf_get(config, "id")))
        *state = tf_with(op.arena, *state, "id", tf_get(config, "id"));
    return !op.kind->complete_source || op.kind->complete_source(state, &op, object);
}

static tf_attribute key_attribute(const char *name, const char *description) {
    return (tf_attribute){.name = name,
                          .type = TF_STRING,
                          .flags = TF_OPTIONAL | TF_COMPUTED,
                          .description = description};
}

tf_source spot_data_source_of(tf_arena *arena, const spot_kind *kind) {
    size_t count = 0;
    while (kind->fields[count].name) count++;
    tf_attribute *attributes = TF_NEW(arena, tf_attribute, count + 5), *next = attributes;
    *next++ = key_attribute("name", tf_format(arena, "Name of the %s to look up.", kind->noun));
    *next++ = key_attribute("id", "Another way to give `name`. It also takes `NAMESPACE/NAME`.");
    if (kind->name_argument && !tf_text_equal(kind->name_argument, "name"))
        *next++ = key_attribute(kind->name_argument, "Another way to give `name`.");
    *next++ = (tf_attribute){.name = "namespace",
                             .type = TF_STRING,
                             .flags = TF_COMPUTED,
                             .description = "Namespace of the organisation that owns the object."};
    for (const spot_field *each = kind->fields; each->name; each++) {
        if (is_key(kind, each->name) || !(each->api || each->flags & (SOURCE_ONLY | SOURCE_TOO)))
            continue;
        tf_attribute attribute = spot_computed_attribute_of(arena, each);
        if (each->flags & SOURCE_SETTABLE) {
            attribute.attributes = spot_attribute_of(arena, each).attributes;
            attribute.flags |= TF_OPTIONAL;
            attribute.description =
                tf_format(arena, "%s Setting it here has no effect.", each->doc);
        }
        *next++ = attribute;
    }
    return (tf_source){
        .name = kind->type_name,
        .schema = {.description = tf_format(arena, "Reads an existing %s.", kind->noun),
                   .attributes = attributes},
        .data = kind,
        .validate = validate,
        .read = read_source};
}
