#include "autoscaling.h"
#include "kinds.h"
#include "market.h"
#include "rows.h"

// clang-format off
static const spot_field fields[] = {
    POOL_NAME_ROW,
    CLOUDSPACE_NAME_ROW,
    SERVER_CLASS_ROW,
    BID_ROWS,
    COUNT_ROW(DEFAULTED, &spot_one,
              "Number of servers, for a pool without `autoscaling`. A new pool gets 1."),
    {.name = "autoscaling", .type = TF_OBJECT, .fields = spot_autoscaling_fields, .flags = OPTIONAL,
     .api = "spec.autoscaling", .codec = &spot_autoscaling_codec,
     .doc = "Bounds within which Spot sets the count. One pool in a cloudspace may have them."},
    NODE_METADATA_ROWS(SOURCE_SETTABLE),
    WAIT_ROW("the wanted servers are won"),
    {0},
};
// clang-format on

const spot_kind spot_spotnodepool = {
    .type_name = "spot_spotnodepool",
    .noun = "spot node pool",
    .doc = "Kubernetes nodes bought at auction. Winners pay the market price, not their bid.",
    .api_kind = "SpotNodePool",
    .plural = "spotnodepools",
    .fields = fields,
    .parent = CLOUDSPACE_PARENT,
    .validate = spot_autoscaling_validate,
    .plan = spot_autoscaling_plan,
    .review = spot_review_server_class,
    .derive = spot_derive_max_cost,
    .after_read = spot_autoscaling_after_read,
    .shape_edit = spot_autoscaling_shape_edit,
    .before_write = spot_autoscaling_before_write,
    .explain_refusal = spot_autoscaling_explain_refusal,
    .is_settled = spot_has_won_all,
    .judge_wait = spot_judge_auction,
};
