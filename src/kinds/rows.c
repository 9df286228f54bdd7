#include "rows.h"

#include <inttypes.h>
#include <string.h>

#include "market.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

const tf_value spot_one = TF_NUMBER_CONSTANT(1);

static const char *const effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute", NULL};

const spot_field spot_taint_fields[] = {
    {.name = "key",
     .type = TF_STRING,
     .flags = REQUIRED,
     .api = "key",
     .validate = tf_validate_not_empty,
     .doc = "The taint's key."},
    {.name = "value",
     .type = TF_STRING,
     .flags = OPTIONAL,
     .api = "value",
     .doc = "The taint's value."},
    {.name = "effect",
     .type = TF_STRING,
     .flags = REQUIRED,
     .api = "effect",
     .one_of = effects,
     .doc = "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."},
    {0},
};

/* The value is not quoted: a webhook's URL is often its only credential. */
bool spot_validate_webhook(tf_call *call, const tf_path *path, const tf_value *value) {
    bool is_url =
        tf_text_starts_with(value->text, "https://") || tf_text_starts_with(value->text, "http://");
    return !value->length || (is_url && value->length <= 255) ||
           tf_error(call, path, "Invalid webhook",
                    "%s must be an http or https URL of at most 255 characters.",
                    tf_path_text(call->arena, path));
}

int64_t spot_count_at(const tf_value *object, const char *path) {
    int64_t count = 0;
    tf_as_integer(&count, tf_dig(object, path));
    return count;
}

const tf_value *spot_derive_max_cost(tf_arena *arena, const tf_value *state) {
    const tf_value *bid = tf_get(state, "bid_price"), *cost = &tf_null;
    bool autoscaled = !tf_is_null(tf_get(state, "autoscaling"));
    const tf_value *count =
        tf_dig(state, autoscaled ? "autoscaling.max_nodes" : "desired_server_count");
    /* Spot cannot tell a bound of 0 from none. */
    if (autoscaled && tf_equal(count, &tf_zero)) count = &tf_null;
    if (tf_is_unknown(bid) || tf_is_unknown(count))
        cost = &tf_unknown;
    else if (tf_is_present(bid) && tf_is_present(count))
        cost = tf_number(
            arena, tf_decimal_multiply(arena, spot_without_noise(arena, bid->text, SPOT_BID_STEP),
                                       count->text));
    return tf_equal(cost, tf_get(state, "max_hourly_cost"))
               ? state
               : tf_with(arena, state, "max_hourly_cost", cost);
}

bool spot_has_won_all(const tf_value *pool) {
    return spot_count_at(pool, "status.wonCount") >= spot_count_at(pool, "spec.desired");
}

void spot_judge_auction(spot_op *op, const tf_value *pool) {
    if (spot_has_won_all(pool)) return;
    /* Asked for afresh: the market may have moved during the wait. */
    spot_api api;
    spot_advisory_api(&api, op);
    spot_result class = spot_get(&api, (spot_collection){.plural = "serverclasses"},
                                 tf_text(tf_dig(pool, "spec.serverClass")));
    const char *market = spot_price_in(op->arena, tf_dig(class.body, SPOT_CLASS_MARKET_PRICE));
    const char *bid = spot_price_in(op->arena, tf_dig(pool, "spec.bidPrice"));
    tf_error(op->call, TF_AT("bid_price"), "The pool did not win its servers",
             "When the wait ended, the %s had won %" PRId64 " of %" PRId64
             ". Its bid is %s, and the market price is %s. "
             "Raise bid_price, choose another class, or allow more time under timeouts.",
             spot_subject(op), spot_count_at(pool, "status.wonCount"),
             spot_count_at(pool, "spec.desired"), bid ? bid : "unknown",
             market ? market : "unknown");
}
