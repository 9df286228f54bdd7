/* A kind as a resource and a list resource. */
#include "engine/lifecycle.h"

#define TIMEOUT_FIELD(step, waits_for)                                                            \
    {                                                                                             \
        .name = (step), .type = TF_STRING, .flags = OPTIONAL, .validate = tf_validate_duration,   \
        .doc =                                                                                    \
            "How long to wait for " waits_for                                                     \
            ", such as `45m`. The default is `20m`, unless an argument that waits gives another." \
    }

static const spot_field timeouts[] = {
    TIMEOUT_FIELD("create", "a new object to be ready, or its name to be free"),
    TIMEOUT_FIELD("update", "a changed object to be ready"),
    TIMEOUT_FIELD("delete", "the object to be gone"),
    {0},
};

static const spot_field common_fields[] = {
    {.name = "id",
     .type = TF_STRING,
     .flags = STABLE,
     .doc = "The object's name. It is unknown until the object is made, so refer to it to depend "
            "on this object."},
    {.name = "namespace",
     .type = TF_STRING,
     .flags = STABLE,
     .doc = "Namespace of the organisation that owns the object."},
    {.name = "last_updated",
     .type = TF_STRING,
     .flags = COMPUTED,
     .doc = "When the provider last wrote to the object, in RFC 3339."},
    {.name = "timeouts",
     .type = TF_OBJECT,
     .flags = OPTIONAL,
     .fields = timeouts,
     .doc = "Limits on waits."},
};

static const tf_attribute identity_attributes[] = {
    {.name = "name", .type = TF_STRING, .flags = TF_REQUIRED, .description = "The object's name."},
    {.name = "namespace",
     .type = TF_STRING,
     .flags = TF_OPTIONAL,
     .description = "Namespace of the organisation. By default, the token's."},
    {0},
};

static const tf_value *identify(tf_call *call, const tf_value *state) {
    /* An identity may never change, so old state has none until its first refresh. */
    const tf_value *namespace = tf_get(state, "namespace");
    return tf_is_present(namespace)
               ? TF_MAP_OF(call->arena, {"name", tf_get(state, "id")}, {"namespace", namespace})
               : &tf_null;
}

static bool validate(tf_call *call, const tf_value *config) {
    const spot_kind *kind = call->type_data;
    FOR_EACH_HOOK (feature, kind, validate) feature->validate(call, config);
    return !call->failed;
}

static const tf_attribute *resource_attributes(tf_arena *arena, const spot_kind *kind) {
    size_t count = spot_count_fields(kind->fields);
    tf_attribute *attributes = TF_NEW(arena, tf_attribute, count + TF_COUNT(common_fields) + 1);
    tf_attribute *next = attributes;
    for (size_t i = 0; i < TF_COUNT(common_fields); i++)
        *next++ = spot_attribute_of(arena, &common_fields[i]);
    for (const spot_field *each = kind->fields; each->name; each++) {
        *next = spot_attribute_of(arena, each);
        if (each->flags & REPLACE)
            next->description =
                tf_format(arena, "%s Changing it replaces the %s.", next->description, kind->noun);
        next++;
    }
    return attributes;
}

static const tf_attribute *list_attributes(tf_arena *arena, const spot_kind *kind) {
    tf_attribute *attributes = TF_NEW(arena, tf_attribute, 2);
    if (kind->parent.attribute)
        attributes[0] = (tf_attribute){
            .name = kind->parent.attribute,
            .type = TF_STRING,
            .flags = TF_OPTIONAL,
            .description = tf_format(arena, "List only those of this %s.", kind->parent.noun)};
    return attributes;
}

tf_resource spot_resource_of(tf_arena *arena, const spot_kind *kind) {
    return (tf_resource){
        .name = kind->type_name,
        .schema = {.description = kind->doc, .attributes = resource_attributes(arena, kind)},
        .data = kind,
        .create = spot_create,
        .read = spot_read,
        .update = spot_update,
        .destroy = spot_destroy,
        .validate = validate,
        .plan = spot_plan,
        .upgrade = spot_upgrade,
        .import = spot_import,
        .identity.attributes = identity_attributes,
        .identify = identify,
        .list = spot_list_all,
        .list_schema = {.description =
                            tf_format(arena, "Lists the %ss that can be adopted.", kind->noun),
                        .attributes = list_attributes(arena, kind)},
    };
}
