#include "autoscaling.h"

#include <inttypes.h>

#include "refusal.h"
#include "rows.h"
#include "tfplugin6/text.h"

static const char count[] = "desired_server_count";

const spot_field spot_autoscaling_fields[] = {
    {.name = "min_nodes",
     .type = TF_NUMBER,
     .flags = OPTIONAL,
     .api = "minNodes",
     .absent = &tf_zero,
     .validate = tf_validate_count,
     .doc = "Fewest nodes. A new pool starts with this many."},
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

const spot_codec spot_autoscaling_codec = {encode, decode};

static bool is_on(const tf_value *state) { return tf_is_present(tf_get(state, "autoscaling")); }

/* Never checked at plan, where ignore_changes can put an old count into the configuration. */
bool spot_autoscaling_validate(tf_call *call, const tf_value *config) {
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

void spot_autoscaling_plan(tf_arena *arena, tf_change *change) {
    const tf_value *wanted = tf_get(change->planned, "autoscaling");
    if (!tf_is_null(tf_get(change->config, count))) return;
    if (tf_is_unknown(wanted) || (tf_is_null(wanted) && is_on(change->prior)))
        change->planned = tf_with(arena, change->planned, count, &tf_unknown);
    else if (is_on(change->planned) && !is_on(change->prior))
        change->planned = tf_with(arena, change->planned, count, &tf_null);
}

const tf_value *spot_autoscaling_after_read(tf_arena *arena, const tf_value *prior,
                                            const tf_value *state) {
    return is_on(state) ? tf_with(arena, state, count, tf_get(prior, count)) : state;
}

void spot_autoscaling_shape_edit(tf_arena *arena, spot_edit *edit) {
    if (is_on(edit->after))
        edit->after = tf_with(arena, edit->after, count, &tf_null);
    else if (is_on(edit->before)) /* The stored count says nothing of the live one. */
        edit->before = tf_with(arena, edit->before, count, &tf_unknown);
}

bool spot_autoscaling_before_write(spot_op *op, spot_edit *edit) {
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
        edit->before = tf_with(op->arena, edit->before, count, &tf_unknown);
    }
    edit->after = tf_with(op->arena, edit->after, count, tf_integer(op->arena, wanted));
    return true;
}

/* The other autoscaling pool of the same cloudspace, preferring one that is staying. */
static const tf_value *find_rival(const spot_op *op, const tf_value *pools,
                                  const tf_value *written) {
    const tf_value *cloudspace = tf_dig(op->live ? op->live : written, "spec.cloudSpace"),
                   *rival = NULL;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (tf_dig(pool, "spec.autoscaling.enabled")->truth &&
            tf_equal(tf_dig(pool, "spec.cloudSpace"), cloudspace) &&
            !tf_text_equal(spot_name_of(pool), op->name) &&
            (!rival || spot_is_being_deleted(rival)))
            rival = pool;
    }
    return rival;
}

spot_refusal spot_autoscaling_explain_refusal(spot_op *op, const tf_value *written) {
    if (!tf_dig(written, "spec.autoscaling.enabled")->truth) return (spot_refusal){0};
    spot_api scratch = spot_scratch(&op->api);
    spot_result pools = spot_list(&scratch, spot_collection_of(op));
    const tf_value *rival = pools.status == SPOT_OK ? find_rival(op, pools.body, written) : NULL;
    spot_refusal refusal = {.patience = SPOT_ONCE_MORE};
    if (rival)
        refusal = (spot_refusal){
            tf_format(op->arena,
                      "Spot allows one autoscaling pool in a cloudspace, and this one has %s. Turn "
                      "autoscaling off there first. To replace an autoscaling pool, it must be "
                      "deleted first: remove create_before_destroy, or in Pulumi set "
                      "deleteBeforeReplace.",
                      spot_name_of(rival)),
            spot_is_being_deleted(rival) ? SPOT_UNTIL_TIMEOUT : SPOT_GRACE};
    tf_arena_free(scratch.arena);
    return refusal;
}
