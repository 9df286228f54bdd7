/* A region, checked against Spot's list when it is new. */
#include "region.h"
#include "catalogue.h"
#include "fate.h"
#include "feature_list.h"
#include "names.h"
#include "pool_replacement.h"
#include "suggest.h"
#include "tfplugin6/text.h"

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

/* The region that this run has planned for a parent, or else its live one. NULL if neither is
 * known. */
static const char *parent_region(const spot_op *op, const char *parent_name) {
    const char *plural = op->kind->parent.plural, *topic = regions_topic(op, plural);
    const tf_value *region = spot_run_recall(op->run, topic, parent_name);
    if (tf_is_null(region) && parent_name) {
        const char *live_topic = tf_format(op->arena, "live %s", topic);
        region = spot_run_recall(op->run, live_topic, parent_name);
        if (tf_is_null(region))
            region = tf_dig(spot_get_advisory(op, plural, parent_name), "spec.region");
        spot_run_note(op->run, live_topic, parent_name, tf_text(region) ? region : &tf_unknown);
    }
    return tf_text(region);
}

/* A parent's id is unknown while it is being made. This is the name of such a parent, if the run
 * has planned some and none of them can be in `region`. */
static const char *new_parent_elsewhere(const spot_op *op, const char *region) {
    const char *plural = op->kind->parent.plural, *found = NULL;
    const tf_value *names = spot_names_with_fate(op, plural);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].value->text;
        spot_fate fate = spot_fate_of(op, plural, name);
        if (fate != SPOT_CREATED && fate != SPOT_REPLACED) continue;
        const char *its_region = parent_region(op, name);
        if (!its_region || tf_text_equal(its_region, region)) return NULL;
        found = name;
    }
    return found;
}

void spot_check_parent_region(spot_op *op, const tf_change *change, const char *attribute,
                              const char *value, const char *region) {
    const spot_parent *parent = &op->kind->parent;
    const char *name = tf_text(tf_get(change->planned, parent->attribute));
    spot_fate old_parent =
        spot_fate_of(op, parent->plural, tf_text(tf_get(change->prior, parent->attribute)));
    if (!name && (old_parent == SPOT_REPLACED || old_parent == SPOT_DESTROYED))
        name = new_parent_elsewhere(op, region);
    const char *actual = parent_region(op, name);
    if (!actual || tf_text_equal(actual, region)) return;
    spot_report_certain_refusal(
        op, attribute, "The pool would be in another region",
        tf_format(op->arena,
                  "%s is in %s, but the %s \"%s\" is in %s. Set %s to one of that region; the "
                  "spot_serverclasses data source lists its classes.",
                  value, region, parent->noun, name, actual, attribute));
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
