/* Rows and hooks that several kinds share. Results belong to the arena. */
#ifndef SPOT_KINDS_ROWS_H
#define SPOT_KINDS_ROWS_H

#include "kind.h"
#include "money.h"

extern const spot_field spot_taint_fields[];
extern const tf_value spot_one;
tf_validator spot_validate_webhook;

// clang-format off
#define NAME_ROW \
    {.name = "name", .type = TF_STRING, .flags = REQUIRED | REPLACE, .api = "metadata.name", \
     .validate = spot_validate_label, \
     .doc = "Its name: lowercase letters, digits and hyphens, 63 at most."}

#define POOL_NAME_ROW \
    {.name = "name", .type = TF_STRING, .flags = STABLE, \
     .doc = "The pool's name, a UUID that the provider chooses."}

#define REGION_ROW \
    {.name = "region", .type = TF_STRING, .flags = REQUIRED | REPLACE, .api = "spec.region", \
     .validate = spot_validate_name, .doc = "Region, such as `us-central-dfw-1`."}

#define WEBHOOK_ROW(extra_flags) \
    {.name = "preemption_webhook", .type = TF_STRING, .flags = OPTIONAL | (extra_flags), \
     .api = "spec.webhook", .validate = spot_validate_webhook, \
     .doc = "URL that Spot calls before it takes a server back."}

#define CLOUDSPACE_PARENT \
    {.attribute = "cloudspace_name", .plural = "cloudspaces", .noun = "cloudspace", \
     .label = "ngpc.rxt.io/cloudspace"}

#define CLOUDSPACE_NAME_ROW \
    {.name = "cloudspace_name", .type = TF_STRING, .flags = REQUIRED | REPLACE, \
     .api = "spec.cloudSpace", .validate = spot_validate_label, \
     .doc = "The pool's cloudspace."}

#define SERVER_CLASS_ROW \
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED | REPLACE, \
     .api = "spec.serverClass", .validate = spot_validate_name, \
     .doc = "Class of the pool's servers, such as `gp.vs1.medium-dfw`."}

#define COUNT_ROW(count_flags, on_create, text) \
    {.name = "desired_server_count", .type = TF_NUMBER, .flags = (count_flags), \
     .default_value = (on_create), .api = "spec.desired", .absent = &tf_zero, \
     .validate = tf_validate_count, .doc = (text)}

#define BID_ROWS \
    {.name = "bid_price", .type = TF_NUMBER, .flags = REQUIRED, .api = "spec.bidPrice", \
     .codec = &spot_price_codec, .validate = spot_validate_bid, \
     .doc = "The most to pay, in US dollars per server-hour, with at most three decimals."}, \
    {.name = "max_hourly_cost", .type = TF_NUMBER, .flags = COMPUTED | SOURCE_TOO, \
     .doc = "The bid times the largest number of servers; null if that number has no bound."}, \
    STATUS_ROW("bid_status", TF_STRING, "status.bidStatus", \
               "How the bid stands, such as `Fulfilled`."), \
    STATUS_ROW("won_count", TF_NUMBER, "status.wonCount", "Number of servers won.")

#define NODE_METADATA_ROWS(extra_flags) \
    {.name = "labels", .type = TF_MAP, .element = TF_STRING, .flags = OPTIONAL | (extra_flags), \
     .api = "spec.customLabels", .doc = "Labels for the pool's nodes."}, \
    {.name = "annotations", .type = TF_MAP, .element = TF_STRING, \
     .flags = OPTIONAL | (extra_flags), .api = "spec.customAnnotations", \
     .doc = "Annotations for the pool's nodes."}, \
    {.name = "taints", .type = TF_LIST, .fields = spot_taint_fields, \
     .flags = OPTIONAL | (extra_flags), .api = "spec.customTaints", \
     .doc = "Taints for the pool's nodes."}

#define WAIT_ROW(until) \
    {.name = "wait_until_ready", .type = TF_BOOL, .flags = LOCAL, .default_value = &tf_false, \
     .doc = "After a create or a change, wait until " until ". The default is `false`."}
// clang-format on

/* The whole number at a path of an API object, or 0. */
int64_t spot_count_at(const tf_value *object, const char *path);

const tf_value *spot_derive_max_cost(tf_arena *arena, const tf_value *state);

bool spot_has_won_all(const tf_value *pool);
/* Fails with the bid and the market price unless the pool has won all of its servers. */
void spot_judge_auction(spot_op *op, const tf_value *pool);

#endif
