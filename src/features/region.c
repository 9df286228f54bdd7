/* A region, checked against Spot's list when it is new. */
#include "catalogue.h"
#include "feature_list.h"
#include "names.h"
#include "suggest.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "region", .type = TF_STRING, .flags = REQUIRED | REPLACE, .api = "spec.region",
     .validate = spot_validate_name, .doc = "Region, such as `us-central-dfw-1`."},
    {0},
};
// clang-format on

static const char *regions_topic(const spot_op *op, const char *plural) {
    return tf_format(op->arena, "regions of %s", plural);
}

const char *spot_parent_region(const spot_op *op, const char *parent_name) {
    const char *plural = op->kind->parent.plural, *topic = regions_topic(op, plural);
    const tf_value *region = spot_run_recall(op->run, topic, parent_name);
    if (tf_is_null(region) && parent_name) {
        region = tf_dig(spot_get_advisory(op, plural, parent_name), "spec.region");
        spot_run_note(op->run, topic, parent_name, tf_text(region) ? region : &tf_unknown);
    }
    return tf_text(region);
}

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *region = tf_get(change->planned, "region");
    spot_run_note(op->run, regions_topic(op, op->kind->plural),
                  tf_text(tf_get(change->planned, op->kind->name_argument)), region);
    if (tf_is_null(spot_newly_planned(change, "region"))) return;
    const tf_value *regions = spot_fetch_advisory(op, spot_regions);
    if (regions->count) spot_catalogue_entry(op, regions, "region", "region", region->text);
}

const spot_feature spot_region = {
    .fields = fields,
    .check_plan = check_plan,
};
