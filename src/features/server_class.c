/* A pool's class of server, checked against the catalogue when it is new. */
#include "catalogue.h"
#include "feature_list.h"
#include "names.h"
#include "suggest.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED | REPLACE,
     .api = "spec.serverClass", .validate = spot_validate_name,
     .doc = "Class of the pool's servers, such as `gp.vs1.medium-dfw`."},
    {0},
};
// clang-format on

/* A warning, since the same plan may be moving the parent. */
static void check_region(spot_op *op, const tf_change *change, const tf_value *class) {
    const spot_parent *parent = &op->kind->parent;
    const char *parent_name = tf_text(tf_get(change->planned, parent->attribute));
    const char *class_region = tf_text(tf_dig(class, "spec.region"));
    const char *region = class_region ? spot_parent_region(op, parent_name) : NULL;
    if (region && !tf_text_equal(region, class_region))
        tf_warning(op->call, TF_AT("server_class"), "Server class is in another region",
                   "%s is in %s, but the %s \"%s\" is in %s, so it can get no such servers. List "
                   "that region's classes with the spot_serverclasses data source.",
                   spot_name_of(class), class_region, parent->noun, parent_name, region);
}

static void check_plan(spot_op *op, const tf_change *change) {
    const char *name = tf_text(spot_newly_planned(change, "server_class"));
    const tf_value *classes = name ? spot_fetch_advisory(op, spot_server_classes) : &tf_null;
    if (!classes->count) return;
    const tf_value *class = spot_catalogue_entry(op, classes, "server class", "server_class", name);
    if (!class) return;
    check_region(op, change, class);
    if (tf_text_equal(tf_text(tf_dig(class, "spec.availability")), "deprecated"))
        tf_warning(op->call, TF_AT("server_class"), "Server class is deprecated",
                   "Spot is retiring %s. Choose one whose availability is \"available\".", name);
}

const spot_feature spot_server_class = {
    .fields = fields,
    .check_plan = check_plan,
};
