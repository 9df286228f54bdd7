#include "engine/field.h"

#include <string.h>
#include <strings.h>

bool spot_is_argument(const spot_field *field) {
    return field->api && field->flags & (REQUIRED | OPTIONAL);
}

const spot_field *spot_find_field(const spot_field *fields, const char *name) {
    for (const spot_field *each = fields; each && each->name; each++)
        if (strcmp(each->name, name) == 0) return each;
    return NULL;
}

size_t spot_count_fields(const spot_field *fields) {
    size_t count = 0;
    while (fields && fields[count].name) count++;
    return count;
}

static bool plans_as_equivalent(tf_call *call, const tf_attribute *attribute, const tf_value *prior,
                                const tf_value *configured) {
    const spot_field *field = attribute->data;
    return spot_equivalent(call->arena, field, prior, configured) ||
           (field->keeps_prior && field->keeps_prior(prior, configured));
}

static tf_attribute *convert_all(tf_arena *arena, const spot_field *fields, bool read_only);

static tf_attribute convert(tf_arena *arena, const spot_field *field, bool read_only) {
    bool settable = field->flags & (REQUIRED | OPTIONAL);
    tf_attribute attribute = {
        .name = field->name,
        .type = field->type,
        .element = field->element,
        .attributes =
            field->fields ? convert_all(arena, field->fields, read_only || !settable) : NULL,
        .flags =
            read_only ? COMPUTED | (field->flags & SENSITIVE) : field->flags % DATA_SOURCE_ONLY,
        .description = field->doc,
        .data = field};
    if (read_only) return attribute;
    if (field->usage) attribute.description = tf_format(arena, "%s %s", field->doc, field->usage);
    attribute.validate = field->validate;
    attribute.one_of = field->one_of;
    attribute.at_least_one_of = field->at_least_one_of;
    attribute.conflicts_with = field->conflicts_with;
    attribute.at_least = field->at_least;
    attribute.at_most = field->at_most;
    attribute.is_whole = field->is_whole;
    attribute.default_value = field->default_value;
    return attribute;
}

static tf_attribute *convert_all(tf_arena *arena, const spot_field *fields, bool read_only) {
    size_t count = spot_count_fields(fields);
    tf_attribute *attributes = TF_NEW(arena, tf_attribute, count + 1);
    for (size_t i = 0; i < count; i++) attributes[i] = convert(arena, &fields[i], read_only);
    return attributes;
}

tf_attribute spot_attribute_of(tf_arena *arena, const spot_field *field) {
    tf_attribute attribute = convert(arena, field, false);
    if (spot_is_argument(field)) attribute.equivalent = plans_as_equivalent;
    return attribute;
}

const tf_attribute *spot_attributes_of(tf_arena *arena, const spot_field *fields) {
    return convert_all(arena, fields, false);
}

tf_attribute spot_computed_attribute_of(tf_arena *arena, const spot_field *field) {
    return convert(arena, field, true);
}

static const tf_value *encode_members(tf_arena *arena, const spot_field *fields,
                                      const tf_value *object) {
    tf_builder members = {.arena = arena};
    for (const spot_field *each = fields; each->name; each++)
        tf_put(&members, each->api, spot_encode(arena, each, tf_get(object, each->name)));
    return tf_build(&members, TF_MAP);
}

static const tf_value *encode_plain(tf_arena *arena, const spot_field *field,
                                    const tf_value *value) {
    if (tf_is_empty(value)) return &tf_null;
    if (field->type == TF_OBJECT) return encode_members(arena, field->fields, value);
    if (field->type < TF_LIST) return value;
    tf_builder items = {.arena = arena};
    for (size_t i = 0; i < value->count; i++) {
        const tf_value *item = value->items[i].value;
        if (tf_is_null(item)) continue;
        tf_put(&items, value->items[i].key,
               field->fields ? encode_members(arena, field->fields, item) : item);
    }
    return items.count ? tf_build(&items, field->type == TF_MAP ? TF_MAP : TF_LIST) : &tf_null;
}

const tf_value *spot_encode(tf_arena *arena, const spot_field *field, const tf_value *value) {
    value = encode_plain(arena, field, value);
    return field->codec && field->codec->encode ? field->codec->encode(arena, value) : value;
}

typedef struct {
    tf_arena *arena;
    const tf_value *object;
    const char *problem;
} decoding;

static const tf_value *mismatch(decoding *work, const char *path, const tf_value *raw,
                                const char *wanted) {
    if (!work->problem)
        work->problem =
            tf_format(work->arena, "%s is %s, not %s", path, tf_type_name(raw->type), wanted);
    return &tf_null;
}

/* As tf_dig, but a step of the wrong type must not read as "absent". */
static const tf_value *dig_checked(decoding *work, const tf_value *raw, const char *path) {
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *above = tf_copy_bytes(work->arena, path, (size_t)(dot - path));
        const tf_value *step = tf_dig(raw, above);
        if (!tf_is_null(step) && step->type != TF_MAP) mismatch(work, above, step, "an object");
    }
    return tf_dig(raw, path);
}

static const tf_value *decode_value(decoding *work, const spot_field *field, const tf_value *raw);

static const tf_value *decode_members(decoding *work, const spot_field *field,
                                      const tf_value *raw) {
    if (!tf_is_null(raw) && raw->type != TF_MAP)
        return mismatch(work, field->api, raw, "an object");
    tf_builder members = {.arena = work->arena};
    bool any_present = false;
    for (const spot_field *each = field->fields; each->name; each++) {
        const tf_value *member = decode_value(work, each, dig_checked(work, raw, each->api));
        any_present |= tf_is_present(member);
        tf_put(&members, each->name, member);
    }
    return any_present || field->type != TF_OBJECT ? tf_build(&members, TF_MAP) : &tf_null;
}

static const tf_value *decode_items(decoding *work, const spot_field *field, const tf_value *raw) {
    /* Spot keeps some lists of objects as maps, keyed by name. */
    bool fits = raw->type == TF_MAP ? field->type == TF_MAP || !spot_is_argument(field)
                                    : raw->type == TF_LIST && field->type != TF_MAP;
    if (!fits) return mismatch(work, field->api, raw, tf_type_name(field->type));
    tf_builder items = {.arena = work->arena};
    for (size_t i = 0; i < raw->count; i++) {
        const tf_value *item = raw->items[i].value;
        if (field->fields)
            item = decode_members(work, field, item);
        else if (item->type != field->element)
            mismatch(work, tf_format(work->arena, "an item of %s", field->api), item,
                     tf_type_name(field->element));
        tf_put(&items, field->type == TF_MAP ? raw->items[i].key : NULL, item);
    }
    return tf_build(&items, field->type);
}

static const tf_value *when_absent(decoding *work, const spot_field *field) {
    static const tf_value *const zeros[] = {
        [TF_BOOL] = &tf_false,      [TF_NUMBER] = &tf_zero,   [TF_STRING] = &tf_empty_string,
        [TF_LIST] = &tf_empty_list, [TF_SET] = &tf_empty_set, [TF_MAP] = &tf_empty_map};
    if (field->absent) return field->absent;
    if (spot_is_argument(field)) return &tf_null;
    return field->type == TF_OBJECT ? decode_members(work, field, &tf_null) : zeros[field->type];
}

static const tf_value *decode_value(decoding *work, const spot_field *field, const tf_value *raw) {
    if (field->codec && field->codec->decode) {
        const tf_value *plain = field->codec->decode(work->arena, raw, work->object);
        if (!plain) return mismatch(work, field->api, raw, "in the form expected");
        raw = plain;
    }
    if (tf_is_empty(raw)) return when_absent(work, field);
    if (field->type == TF_OBJECT) return decode_members(work, field, raw);
    if (field->type >= TF_LIST) return decode_items(work, field, raw);
    if (raw->type != field->type) return mismatch(work, field->api, raw, tf_type_name(field->type));
    for (const char *const *choice = field->one_of; choice && *choice; choice++)
        if (strcasecmp(*choice, raw->text) == 0) return tf_string(work->arena, *choice);
    return raw;
}

const tf_value *spot_decode(const char **problem, tf_arena *arena, const spot_field *field,
                            const tf_value *object) {
    decoding work = {.arena = arena, .object = object};
    const tf_value *value = decode_value(&work, field, dig_checked(&work, object, field->api));
    *problem = work.problem;
    return work.problem ? NULL : value;
}

const tf_value *spot_decode_as_written(const char **problem, tf_arena *arena,
                                       const spot_field *field, const tf_value *object,
                                       const tf_value *written) {
    const tf_value *live = spot_decode(problem, arena, field, object);
    return live && tf_is_present(live) && field->as_written
               ? field->as_written(arena, live, written)
               : live;
}

const tf_value *spot_decode_all(const char **problem, tf_arena *arena, const spot_field *fields,
                                const tf_value *object, const tf_value *base) {
    for (const spot_field *each = fields; each->name; each++) {
        if (!each->api) continue;
        const tf_value *value = spot_decode(problem, arena, each, object);
        if (!value) return NULL;
        base = tf_with(arena, base, each->name, value);
    }
    return base;
}

bool spot_equivalent(tf_arena *arena, const spot_field *field, const tf_value *a,
                     const tf_value *b) {
    if (tf_equal(a, b)) return true;
    if (!tf_is_wholly_known(a) || !tf_is_wholly_known(b)) return false;
    decoding work = {.arena = arena, .object = &tf_null};
    return tf_equal(decode_value(&work, field, spot_encode(arena, field, a)),
                    decode_value(&work, field, spot_encode(arena, field, b)));
}
