/* With autoscaling on, a pool's count belongs to the autoscaler. It needs spot_server_count. */
#include <inttypes.h>

#include "api/spot/pools.h"
#include "engine/await_ready.h"
#include "engine/patch.h"
#include "engine/pulumi.h"
#include "engine/risk.h"
#include "engine/write.h"
#include "features/feature_list.h"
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

static void check_plan(spot_op *op, const tf_change *change) {
    const tf_value *most = tf_dig(change->planned, "autoscaling.max_nodes");
    if (op->was_checked || !is_on(change->planned) || tf_is_unknown(most) ||
        spot_count_at(change->planned, "autoscaling.max_nodes"))
        return;
    if (!op->replaces &&
        tf_equal(tf_get(change->prior, "autoscaling"), tf_get(change->planned, "autoscaling")))
        return;
    /* A pool that has it can keep it, and the create of its replacement must not fail. */
    bool had_zero =
        op->hides_warnings || tf_equal(tf_dig(change->prior, "autoscaling.max_nodes"), &tf_zero);
    if (!tf_is_null(most) && !had_zero && !spot_has_begun_to_apply(op))
        tf_error(op->call, TF_AT("autoscaling"), "max_nodes = 0 does not stop a pool",
                 "Spot cannot tell a maximum of 0 from none, so the pool could grow without limit. "
                 "To run no servers, remove autoscaling and set desired_server_count = 0. %s",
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

static int64_t within_bounds(int64_t number, const tf_value *state) {
    int64_t least = spot_count_at(state, "autoscaling.min_nodes"),
            most = spot_count_at(state, "autoscaling.max_nodes");
    if (number < least) return least;
    return most && number > most ? most : number;
}

/* While its predecessor stands, a new pool has a fixed count: Spot allows one autoscaling pool, and
 * the autoscaler would take the idle new nodes away again. finish_create turns autoscaling on. */
static void before_create(spot_op *op, spot_edit *edit) {
    int64_t start = op->predecessor ? spot_servers_wanted(op->predecessor) : 0;
    /* A create that carries on may find the handover done, and the pool grown since. */
    if (op->live && spot_servers_wanted(op->live) > start) start = spot_servers_wanted(op->live);
    edit->after = tf_with(op->arena, edit->after, count,
                          tf_integer(op->arena, within_bounds(start, edit->after)));
    if (op->predecessor_stands && !(op->live && spot_autoscales(op->live)))
        edit->after = tf_with(op->arena, edit->after, "autoscaling", &tf_null);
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
    if (tf_is_null(edit->before)) {
        if (is_on(edit->after)) before_create(op, edit);
        return true;
    }
    if (!is_on(edit->after)) return check_count_is_still_ours(op, edit);
    int64_t live = spot_servers_wanted(op->live), wanted = within_bounds(live, edit->after);
    bool has_new_bounds =
        !tf_equal(tf_get(edit->before, "autoscaling"), tf_get(edit->after, "autoscaling"));
    if (has_new_bounds && wanted != live) {
        spot_edit_force(op->arena, edit, count);
        edit->after = tf_with(op->arena, edit->after, count, tf_integer(op->arena, wanted));
    }
    return true;
}

static const tf_value *switch_patch(tf_arena *arena, bool enabled) {
    return tf_with_path(arena, &tf_null, "spec.autoscaling.enabled", tf_bool(enabled));
}

/* The autoscaler may have grown the old pool while the new one's nodes were joining. Afterwards
 * old->live is the old pool, or NULL if it is gone. */
static bool catch_up(spot_op *op, spot_op *old, const tf_change *change, const tf_value **pool) {
    for (;;) {
        old->live = NULL;
        spot_result found = spot_load_live(old);
        if (spot_is_gone(found)) return true;
        if (found.status != SPOT_OK) return spot_fail_to(old, "read", found, NULL);
        int64_t wanted = within_bounds(spot_servers_wanted(old->live), change->planned);
        if (wanted <= spot_servers_wanted(*pool)) return true;
        const tf_value *grown = spot_send_patch(
            op, tf_with_path(op->arena, &tf_null, "spec.desired", tf_integer(op->arena, wanted)));
        if (!grown) return false;
        if (spot_servers_wanted(grown) < wanted)
            return tf_error(op->call, NULL, "Spot did not apply the change",
                            "The new %s was not given more servers.", spot_subject(op));
        *pool = grown;
        if (!spot_await_ready(op, change, pool)) return false;
    }
}

/* Either patch may have been carried out although it failed, so both are undone. */
static void hand_back(spot_op *op, spot_op *old) {
    spot_guarded_patch(&op->api, spot_target_of(op), switch_patch(op->arena, false));
    spot_result result =
        spot_guarded_patch(&old->api, spot_target_of(old), switch_patch(op->arena, true));
    if (result.status != SPOT_OK)
        tf_add_to_error(op->call,
                        tf_format(op->arena,
                                  "The old %s keeps its nodes, but may no longer autoscale. "
                                  "The next apply puts that right.",
                                  spot_subject(old)));
}

static bool finish_create(spot_op *op, const tf_change *change, const tf_value **pool) {
    if (!op->predecessor_stands || !is_on(change->planned)) return true;
    spot_op old = spot_op_for_object(op, op->autoscaled ? op->autoscaled : op->predecessor);
    if (!catch_up(op, &old, change, pool)) return false;

    /* Stopping half-way would leave the cluster with no autoscaler. */
    op->api.ignore_cancel = true;
    spot_set_deadline(op, tf_now() + 5 * TF_MINUTE);
    old.api = op->api;
    old.deadline = op->deadline;
    bool takes_over = old.live && spot_autoscales(old.live);
    const tf_value *bounds =
                       spot_encode(op->arena, &fields[0], tf_get(change->planned, "autoscaling")),
                   *scaled = NULL;
    if (!takes_over || spot_send_patch(&old, switch_patch(op->arena, false)))
        scaled = spot_send_patch(op, tf_with_path(op->arena, &tf_null, fields[0].api, bounds));
    if (scaled && spot_autoscales(scaled)) {
        *pool = scaled;
        return true;
    }
    if (scaled)
        tf_error(op->call, NULL, "Spot did not apply the change", "The new %s does not autoscale.",
                 spot_subject(op));
    if (takes_over) hand_back(op, &old);
    return false;
}

const spot_feature spot_autoscaling = {
    .fields = fields,
    .validate = validate,
    .adjust_plan = adjust_plan,
    .adjust_diff = adjust_diff,
    .before_write = before_write,
    .after_read = after_read,
    .finish_create = finish_create,
    .check_plan = check_plan,
};
