/* With autoscaling on, a pool's count belongs to the autoscaler. It needs spot_server_count. */
#include <inttypes.h>

#include "api/spot/pools.h"
#include "engine/patch.h"
#include "engine/pulumi.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/pool/autoscaling.h"
#include "tfplugin6/text.h"

static const char count[] = "desired_server_count";

static const spot_field bound_fields[] = {
    {.name = "min_nodes",
     .type = TF_NUMBER,
     .flags = OPTIONAL,
     .api = "minNodes",
     .absent = &tf_zero,
     .validate = tf_validate_count,
     .doc = "Fewest nodes.",
     .usage = "A new pool starts with this many."},
    {.name = "max_nodes",
     .type = TF_NUMBER,
     .flags = OPTIONAL,
     .api = "maxNodes",
     .absent = &tf_zero,
     .validate = tf_validate_count,
     .doc = "Most nodes.",
     .usage = "Spot reads 0 as no limit, so that is an error."},
    {0},
};

static const tf_value *encode(tf_arena *arena, const tf_value *bounds) {
    return tf_with(arena, bounds, "enabled", tf_bool(!tf_is_null(bounds)));
}

static const tf_value *decode(tf_arena *arena, const tf_value *raw, const tf_value *object) {
    (void)arena, (void)object;
    const tf_value *enabled = tf_get(raw, "enabled");
    if ((!tf_is_null(raw) && raw->type != TF_MAP) ||
        (!tf_is_null(enabled) && enabled->type != TF_BOOL))
        return NULL;
    return enabled->truth ? raw : &tf_null;
}

static const spot_codec codec = {encode, decode};

// clang-format off
static const spot_field fields[] = {
    {.name = "autoscaling", .type = TF_OBJECT, .fields = bound_fields, .flags = OPTIONAL,
     .api = "spec.autoscaling", .codec = &codec, .conflicts_with = TF_NAMES(count),
     .doc = "Bounds within which Spot sets the count; null when autoscaling is off.",
     .usage = "Set this or `desired_server_count`. One pool in a cloudspace may have it."},
    {0},
};
// clang-format on

static bool is_on(const tf_value *state) { return tf_is_present(tf_get(state, "autoscaling")); }

static bool validate(tf_call *call, const tf_value *config) {
    int64_t least = spot_count_at(config, "autoscaling.min_nodes");
    int64_t most = spot_count_at(config, "autoscaling.max_nodes");
    return !most || least <= most ||
           tf_error(call, TF_AT("autoscaling"), "Invalid autoscaling bounds",
                    "min_nodes is %" PRId64 ", which is more than max_nodes, %" PRId64 ".", least,
                    most);
}

static void adjust_plan(spot_op *op, tf_change *change) {
    tf_arena *arena = op->arena;
    const tf_value *wanted = tf_get(change->planned, "autoscaling");
    if (!tf_is_null(tf_get(change->config, count))) return;
    if (tf_is_unknown(wanted) || (tf_is_null(wanted) && is_on(change->prior)))
        change->planned = tf_with(arena, change->planned, count, &tf_unknown);
    else if (is_on(change->planned) && !is_on(change->prior))
        change->planned = tf_with(arena, change->planned, count, &tf_null);
}

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *most = tf_dig(change->planned, "autoscaling.max_nodes");
    if (op->plan.type == SPOT_PLAN_REPLACE_AGAIN || !is_on(change->planned) ||
        tf_is_unknown(most) || spot_count_at(change->planned, "autoscaling.max_nodes"))
        return;
    if (!op->plan.replaces &&
        tf_equal(tf_get(change->prior, "autoscaling"), tf_get(change->planned, "autoscaling")))
        return;
    /* A pool that already has max_nodes = 0 may keep it. So may its replacement, whose create would
     * otherwise fail after the delete. */
    bool had_zero = op->plan.type == SPOT_PLAN_FORCED_REPLACE ||
                    tf_equal(tf_dig(change->prior, "autoscaling.max_nodes"), &tf_zero);
    if (!tf_is_null(most) && !had_zero && op->plan.phase != SPOT_APPLYING)
        tf_error(
            op->call, TF_AT("autoscaling"), "max_nodes = 0 does not stop a pool",
            "Spot cannot tell a maximum of 0 from none, so the pool could grow without limit. "
            "To run no nodes for a while, use a spot_nodegroup with desired_server_count = 0. %s",
            spot_how_to_destroy_despite_plan(op));
    else
        spot_warn_of_risk(
            op, TF_AT("autoscaling"), "Autoscaling has no maximum",
            "What Spot does then is not documented: it may not scale the pool, or scale it without "
            "limit. max_hourly_cost is null. Set max_nodes to 1 or more.");
}

static const tf_value *after_read(const spot_op *op, const tf_value *prior, const tf_value *state) {
    return is_on(state) ? tf_with(op->arena, state, count, tf_get(prior, count)) : state;
}

static void adjust_diff(tf_arena *arena, spot_edit *edit) {
    if (is_on(edit->after))
        edit->after = tf_with(arena, edit->after, count, &tf_null);
    else if (is_on(edit->before)) /* The stored count says nothing of the live one. */
        spot_edit_force(arena, edit, count);
}

int64_t spot_within_bounds(int64_t number, const tf_value *state) {
    int64_t least = spot_count_at(state, "autoscaling.min_nodes"),
            most = spot_count_at(state, "autoscaling.max_nodes");
    if (number < least) return least;
    return most && number > most ? most : number;
}

static bool check_count_is_still_ours(spot_op *op, const spot_edit *edit) {
    bool sends_count =
        spot_is_changed_in_place(op->arena, spot_find_field(op->kind->fields, count), edit);
    return !sends_count || is_on(edit->before) || !spot_autoscales(op->live) ||
           tf_error(
               op->call, TF_AT(count), "The pool autoscales now",
               "Autoscaling was turned on for the %s after it was last refreshed, so no count was "
               "sent. To go on, %s.",
               spot_subject(op), spot_how_to_refresh(op));
}

static bool before_write(spot_op *op, spot_edit *edit) {
    if (!is_on(edit->after)) return check_count_is_still_ours(op, edit);
    int64_t live = spot_servers_wanted(op->live), wanted = spot_within_bounds(live, edit->after);
    bool has_new_bounds =
        !tf_equal(tf_get(edit->before, "autoscaling"), tf_get(edit->after, "autoscaling"));
    if (has_new_bounds && wanted != live) {
        spot_edit_force(op->arena, edit, count);
        edit->after = tf_with(op->arena, edit->after, count, tf_integer(op->arena, wanted));
    }
    return true;
}

const spot_feature spot_autoscaling = {
    .fields = fields,
    .validate = validate,
    .adjust_plan = adjust_plan,
    .adjust_diff = adjust_diff,
    .before_write = before_write,
    .after_read = after_read,
    .check_plan = check_plan,
};
