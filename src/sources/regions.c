#include "sources/filter.h"
#include "sources/lookup.h"

// clang-format off
static const spot_field provider_fields[] = {
    STATUS_FIELD("provider_type", TF_STRING, "providerType", "Kind of cloud behind the region."),
    STATUS_FIELD("region_name", TF_STRING, "providerRegionName", "That cloud's name for it."),
    {0},
};

static const spot_field region_fields[] = {
    {.name = "name", .type = TF_STRING, .flags = REQUIRED, .api = "metadata.name",
     .doc = "The region's name."},
    STATUS_FIELD("country", TF_STRING, "spec.country", "Three-letter country code."),
    STATUS_FIELD("description", TF_STRING, "spec.description", "Where it is."),
    STATUS_FIELD("generation", TF_STRING, "spec.generation", "Hardware generation: `v1` or `v2`."),
    {.name = "region_provider", .type = TF_OBJECT, .fields = provider_fields, .flags = COMPUTED,
     .api = "spec.provider", .doc = "The cloud behind the region."},
    {0},
};

static const spot_filter_key filter_keys[] = {
    {"name", "metadata.name", SPOT_BY_TEXT},
    {"country", "spec.country", SPOT_BY_TEXT},
    {"description", "spec.description", SPOT_BY_TEXT},
    {"generation", "spec.generation", SPOT_BY_TEXT},
    {"region_provider.region_name", "spec.provider.providerRegionName", SPOT_BY_TEXT},
    {"region_provider.provider_type", "spec.provider.providerType", SPOT_BY_TEXT},
    {0},
};

static const spot_field list_fields[] = {
    UNUSED_ID_FIELD,
    {.name = "filters", .type = TF_LIST, .fields = spot_filter_fields, .flags = OPTIONAL,
     .doc = "All must match, by equality. The names are `name`, `country`, `description`, "
            "`generation`, `region_provider.region_name` and `region_provider.provider_type`."},
    NAMES_FIELD("Names of the matching regions, in the API's order."),
    {.name = "regions", .type = TF_LIST, .fields = region_fields, .flags = COMPUTED,
     .doc = "The matching regions."},
    {0},
};
// clang-format on

static bool read_one(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *region = spot_catalogue_object(&op, &spot_region_catalogue, *state, "name");
    if (!region) return false;
    *state = spot_decode_object(&op, region_fields, region, *state);
    return *state;
}

static bool validate_list(tf_call *call, const tf_value *config) {
    return spot_filters_validate(call, filter_keys, tf_get(config, "filters"));
}

static bool read_list(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, &tf_null);
    const tf_value *regions = spot_catalogue_objects(&op, &spot_region_catalogue);
    if (!regions) return false;
    regions = spot_filters_apply(op.arena, filter_keys, tf_get(*state, "filters"), regions);
    *state = spot_with_objects(&op, *state, "regions", region_fields, regions);
    return *state;
}

const spot_source spot_region_source = {
    .name = "spot_region", .doc = "Reads one region.", .fields = region_fields, .read = read_one};

const spot_source spot_regions_source = {.name = "spot_regions",
                                         .doc = "Lists regions.",
                                         .fields = list_fields,
                                         .validate = validate_list,
                                         .read = read_list};
