/* A region, checked against Spot's list when it is new. */
#include "features/common/region.h"
#include "api/spot/catalogue.h"
#include "engine/names.h"
#include "engine/record.h"
#include "engine/suggest.h"
#include "features/common/parent_settings.h"
#include "features/feature_list.h"
#include "features/replacement/pool_replacement.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "region", .type = TF_STRING, .flags = REQUIRED | REPLACE, .api = "spec.region",
     .validate = spot_validate_name, .doc = "Region, such as `us-central-dfw-1`."},
    {0},
};
// clang-format on

const char *spot_parent_region(const spot_op *op, const tf_change *change) {
    return tf_text(spot_setting_of_parent(op, change, &fields[0]).value);
}

void spot_check_parent_region(spot_op *op, const tf_change *change, const char *attribute,
                              const char *value, const char *region) {
    const spot_parent *parent = &op->kind->parent;
    spot_parent_setting actual = spot_setting_of_parent(op, change, &fields[0]);
    if (!actual.name || tf_text_equal(actual.value->text, region)) return;
    spot_report_certain_refusal(
        op, attribute, "The pool would be in another region",
        tf_format(op->arena,
                  "%s is in %s, but the %s \"%s\" is in %s. Set %s to one of that region; the "
                  "spot_serverclasses data source lists its classes.",
                  value, region, parent->noun, actual.name, actual.value->text, attribute));
}

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *region = tf_get(change->planned, "region");
    spot_note_planned_setting(op, change, &fields[0]);
    if (tf_is_null(spot_newly_planned(change, "region"))) return;
    const tf_value *regions = spot_fetch_advisory(op, spot_regions);
    if (regions->count) spot_catalogue_entry(op, regions, "region", "region", region->text);
}

const spot_feature spot_region = {
    .fields = fields,
    .check_plan = check_plan,
};
