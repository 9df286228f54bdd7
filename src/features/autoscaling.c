/* With autoscaling on, a pool's count belongs to the autoscaler. It needs spot_server_count. */
#include <inttypes.h>

#include "feature_list.h"
#include "pulumi.h"
#include "refusal.h"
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
     .doc = "Most nodes."},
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
     .api = "spec.autoscaling", .codec = &codec,
     .doc = "Bounds within which Spot sets the count; null when autoscaling is off.",
     .usage = "Set this or `desired_server_count`. One pool in a cloudspace may have it."},
    {0},
};
// clang-format on

static bool is_on(const tf_value *state) { return tf_is_present(tf_get(state, "autoscaling")); }

/* Never checked at plan, where ignore_changes can put an old count into the configuration. */
static bool validate(tf_call *call, const tf_value *config) {
    if (is_on(config) && tf_is_present(tf_get(config, count)))
        return tf_error(call, TF_AT(count), "Conflicting count and autoscaling",
                        "Set desired_server_count or autoscaling, not both: with autoscaling, the "
                        "autoscaler sets the count.");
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

static const tf_value *after_read(tf_arena *arena, const tf_value *prior, const tf_value *state) {
    return is_on(state) ? tf_with(arena, state, count, tf_get(prior, count)) : state;
}

static void adjust_diff(tf_arena *arena, spot_edit *edit) {
    if (is_on(edit->after))
        edit->after = tf_with(arena, edit->after, count, &tf_null);
    else if (is_on(edit->before)) /* The stored count says nothing of the live one. */
        spot_edit_force(arena, edit, count);
}

static bool before_write(spot_op *op, spot_edit *edit) {
    if (!is_on(edit->after) ||
        tf_equal(tf_get(edit->before, "autoscaling"), tf_get(edit->after, "autoscaling")))
        return true;
    int64_t least = spot_count_at(edit->after, "autoscaling.min_nodes");
    int64_t most = spot_count_at(edit->after, "autoscaling.max_nodes");
    int64_t wanted = least;
    if (!tf_is_null(edit->before)) {
        if (!spot_read_live(op, edit->before)) return false;
        int64_t live = spot_count_at(op->live, "spec.desired");
        if (live >= least && (!most || live <= most)) return true;
        if (live > least) wanted = most;
        spot_edit_force(op->arena, edit, count);
    }
    edit->after = tf_with(op->arena, edit->after, count, tf_integer(op->arena, wanted));
    return true;
}

/* The other autoscaling pool of the same cloudspace, preferring one that is staying. */
static const tf_value *other_autoscaling_pool(const spot_op *op, const tf_value *pools,
                                              const tf_value *written) {
    const tf_value *cloudspace = tf_dig(op->live ? op->live : written, "spec.cloudSpace"),
                   *other = NULL;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (tf_dig(pool, "spec.autoscaling.enabled")->truth &&
            tf_equal(tf_dig(pool, "spec.cloudSpace"), cloudspace) &&
            !tf_text_equal(spot_name_of(pool), op->name) &&
            (!other || spot_is_being_deleted(other)))
            other = pool;
    }
    return other;
}

static spot_refusal explain_refusal(spot_op *op, const tf_value *written) {
    if (!tf_dig(written, "spec.autoscaling.enabled")->truth) return (spot_refusal){0};
    spot_api scratch = spot_scratch(&op->api);
    spot_result pools = spot_list(&scratch, spot_collection_of(op));
    const tf_value *other =
        pools.status == SPOT_OK ? other_autoscaling_pool(op, pools.body, written) : NULL;
    spot_refusal refusal = {.retry_for = SPOT_ONCE_MORE};
    if (other)
        refusal = (spot_refusal){
            tf_format(op->arena,
                      "Spot allows one autoscaling pool in a cloudspace, and this one has %s. Turn "
                      "autoscaling off there first. To replace an autoscaling pool, it must be "
                      "deleted first: %s.",
                      spot_name_of(other), spot_how_to_delete_first(op)),
            spot_is_being_deleted(other) ? SPOT_UNTIL_TIMEOUT : SPOT_GRACE};
    tf_arena_free(scratch.arena);
    return refusal;
}

const spot_feature spot_autoscaling = {
    .fields = fields,
    .validate = validate,
    .adjust_plan = adjust_plan,
    .adjust_diff = adjust_diff,
    .before_write = before_write,
    .explain_refusal = explain_refusal,
    .after_read = after_read,
};
