/* A kind as a data source: the same fields, computed, looked up by name. */
#include "engine/find.h"
#include "engine/lifecycle.h"
#include "engine/state.h"
#include "tfplugin6/text.h"

static bool is_key(const spot_kind *kind, const char *name) {
    return tf_text_equal(name, "id") || tf_text_equal(name, "name") ||
           tf_text_equal(name, kind->name_argument);
}

static bool is_ignored(const spot_kind *kind, const char *name) {
    for (const char *const *each = kind->ignored_in_data_source; each && *each; each++)
        if (tf_text_equal(*each, name)) return true;
    return false;
}

/* The ID to look up, which may be unknown. Returns NULL after reporting why there is none. */
static const tf_value *id_of(spot_op *op, const tf_value *config, bool offline) {
    if (op->kind->workflows) {
        const tf_value *name = op->kind->workflows->find_name(op, config, offline);
        if (name || op->call->failed) return name;
    }
    return spot_lookup_key(op->call, config,
                           (const char *[]){"name", "id", op->kind->name_argument, NULL});
}

static bool validate(tf_call *call, const tf_value *config) {
    spot_op op = spot_op_for(call, &tf_null);
    return id_of(&op, config, true);
}

static bool read_source(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *config = *state, *given = id_of(&op, config, false);
    if (!given) return false;
    const char *id = tf_text(given), *problem;
    const tf_value *object = spot_find_by_id(&op, id ? id : "", NULL);
    if (!object) return false;
    spot_warn_if_being_deleted(&op, object);
    const tf_value *found =
        spot_decode_all(&problem, op.arena, op.kind->data_source_fields, object, config);
    if (!found) return spot_fail_malformed(&op, problem);
    found = tf_with(op.arena, found, "namespace", tf_string(op.arena, op.namespace));
    FOR_EACH_HOOK (feature, op.kind, complete_data_source) {
        if (!feature->complete_data_source(&found, &op, object)) return false;
    }
    *state = spot_with_name_and_derived(&op, found);
    if (tf_text(tf_get(config, "id")))
        *state = tf_with(op.arena, *state, "id", tf_get(config, "id"));
    return true;
}

static tf_attribute key_attribute(const char *name, const char *description) {
    return (tf_attribute){.name = name,
                          .type = TF_STRING,
                          .flags = TF_OPTIONAL | TF_COMPUTED,
                          .description = description};
}

tf_source spot_data_source_of(tf_arena *arena, const spot_kind *kind) {
    size_t count = spot_count_fields(kind->data_source_fields);
    tf_attribute *attributes = TF_NEW(arena, tf_attribute, count + 5), *next = attributes;
    *next++ = key_attribute("name", tf_format(arena, "Name of the %s to look up.", kind->noun));
    *next++ = key_attribute("id", "Another way to give `name`. It also takes `NAMESPACE/NAME`.");
    if (kind->name_argument && !tf_text_equal(kind->name_argument, "name"))
        *next++ = key_attribute(kind->name_argument, "Another way to give `name`.");
    *next++ = (tf_attribute){.name = "namespace",
                             .type = TF_STRING,
                             .flags = TF_COMPUTED,
                             .description = "Namespace of the organisation that owns the object."};
    for (const spot_field *each = kind->data_source_fields; each->name; each++) {
        if (is_key(kind, each->name) ||
            !(each->api || each->flags & (DATA_SOURCE_ONLY | ALSO_IN_DATA_SOURCE)))
            continue;
        tf_attribute attribute = spot_computed_attribute_of(arena, each);
        if (each->flags & LOOKUP_ARGUMENT) {
            static const char *const names[] = {"name", "id", NULL};
            attribute.flags |= TF_OPTIONAL;
            attribute.conflicts_with = names;
        }
        if (is_ignored(kind, each->name)) {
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
