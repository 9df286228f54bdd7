/* A pool's class of server, checked against the catalogue when it is new. */
#include "api/spot/catalogue.h"
#include "engine/names.h"
#include "engine/pulumi.h"
#include "engine/risk.h"
#include "engine/suggest.h"
#include "features/common/region.h"
#include "features/feature_list.h"
#include "features/replacement/pool_replacement.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED | REPLACE,
     .api = "spec.serverClass", .validate = spot_validate_name,
     .doc = "Class of the pool's servers, such as `gp.vs1.medium-dfw`."},
    {0},
};
// clang-format on

static void check_plan(spot_op *op, const tf_change *change) {
    if (op->plan.type == SPOT_PLAN_REPLACE_AGAIN ||
        (!op->plan.replaces && tf_is_null(spot_newly_planned(change, "server_class"))))
        return;
    const char *name = tf_text(tf_get(change->planned, "server_class"));
    const tf_value *classes = name ? spot_fetch_advisory(op, spot_server_classes) : &tf_null;
    if (!classes->count) {
        spot_report_unchecked(op, name ? "Spot's list of server classes could not be read"
                                       : "server_class is not known until apply");
        return;
    }
    const tf_value *class = spot_catalogue_entry(op, classes, "server class", "server_class", name);
    if (!class) {
        if (op->plan.replaces) tf_add_to_error(op->call, spot_how_to_destroy_despite_plan(op));
        return;
    }
    const char *region = tf_text(tf_dig(class, "spec.region"));
    if (region) spot_check_parent_region(op, change, "server_class", name, region);
    if (tf_text_equal(tf_text(tf_dig(class, "spec.availability")), "deprecated"))
        spot_warn_of_risk(op, TF_AT("server_class"), "Server class is deprecated",
                          "Spot is retiring %s. Choose one whose availability is \"available\".%s",
                          name, spot_nodes_at_stake(op));
}

const spot_feature spot_server_class = {
    .fields = fields,
    .check_plan = check_plan,
};
