/* Names each member of a schema that can have no effect where it stands. */
#include "lifecycle/mistakes.h"

typedef enum { RESOURCE, SOURCE, SETTINGS, PARAMETER, IDENTITY, RESULT } use;

static const char *unused_validator(const tf_attribute *attribute) {
    if (attribute->validate) return "validate";
    if (attribute->one_of) return "one_of";
    if (attribute->at_least || attribute->at_most || attribute->is_whole) return "a range";
    return attribute->min_length || attribute->max_length ? "a length" : NULL;
}

static const char *unused_modifier(const tf_attribute *attribute, use in) {
    if (in != RESOURCE && attribute->flags & TF_REQUIRES_REPLACE) return "TF_REQUIRES_REPLACE";
    bool can_keep = in == RESOURCE && attribute->flags & TF_COMPUTED;
    if (!can_keep && attribute->flags & TF_USE_STATE_FOR_UNKNOWN) return "TF_USE_STATE_FOR_UNKNOWN";
    if (!can_keep && attribute->flags & TF_DEFAULT_ON_CREATE) return "TF_DEFAULT_ON_CREATE";
    return in > SOURCE && attribute->equivalent ? "equivalent" : NULL;
}

static const char *unused_member(const tf_attribute *attribute, use in, bool is_nested) {
    bool is_read_only =
        in == RESULT ||
        (in < PARAMETER && (attribute->flags & (TF_OPTIONAL | TF_COMPUTED)) == TF_COMPUTED);
    if (attribute->element && (attribute->type < TF_LIST || attribute->type > TF_MAP))
        return "element";
    if (is_read_only && unused_validator(attribute)) return unused_validator(attribute);
    if (in >= PARAMETER && attribute->deprecated) return "deprecated";
    if (attribute->default_value && (in == RESULT || (in == PARAMETER && !is_nested)))
        return "default_value";
    if (in >= PARAMETER && !is_nested && in != IDENTITY &&
        (attribute->exactly_one_of || attribute->at_least_one_of || attribute->conflicts_with))
        return "naming other attributes";
    return unused_modifier(attribute, in);
}

static void report(tf_call *call, const char *owner, const tf_attribute *attributes, use in,
                   bool is_nested) {
    for (const tf_attribute *each = attributes; each && each->name; each++) {
        const char *member = unused_member(each, in, is_nested);
        if (member)
            tf_report_harmless_mistake(
                call, tf_format(call->arena, "%s: on %s, %s has no effect. Remove it.", owner,
                                each->name, member));
        report(call, owner, each->attributes, in, true);
    }
}

void tf_report_unused_members(tf_call *call, const tf_provider *provider) {
    report(call, "provider", provider->schema.attributes, SETTINGS, false);
    for (const tf_resource *each = provider->resources; each && each->name; each++) {
        report(call, each->name, each->schema.attributes, RESOURCE, false);
        report(call, each->name, each->list_schema.attributes, SETTINGS, false);
        report(call, each->name, each->identity.attributes, IDENTITY, false);
    }
    const tf_source *sources[] = {provider->data_sources, provider->ephemeral_resources};
    for (size_t i = 0; i < TF_COUNT(sources); i++)
        for (const tf_source *each = sources[i]; each && each->name; each++)
            report(call, each->name, each->schema.attributes, SOURCE, false);
    for (const tf_function *each = provider->functions; each && each->name; each++) {
        tf_attribute result[2] = {each->returns};
        result[0].name = "the result";
        report(call, each->name, each->parameters, PARAMETER, false);
        report(call, each->name, result, RESULT, false);
    }
}
