/* Makes a pool, which for a keyed one may be the first half of a rollout. delete_pool.c has the
 * second. Start at spot_create_pool. */
#include "api/spot/pools.h"
#include "engine/await_ready.h"
#include "engine/patch.h"
#include "engine/post.h"
#include "engine/record.h"
#include "engine/state.h"
#include "engine/verify.h"
#include "engine/write.h"
#include "features/pool/autoscaling.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/steps.h"
#include "rollout/handover.h"

static bool autoscales(const spot_op *op, const tf_value *planned) {
    return tf_is_present(spot_get_if_declared(op, planned, "autoscaling"));
}

/* With autoscaling or no count, a pool starts as large as the one that it takes over from. While
 * that one stands, the count is fixed: Spot allows one autoscaling pool, and the autoscaler would
 * take the idle new nodes away again. */
static const tf_value *with_first_size(const spot_op *op, const tf_value *wanted,
                                       const spot_key_holders *holders) {
    static const char count[] = "desired_server_count";
    if (!spot_find_field(op->kind->fields, count) || tf_is_present(tf_get(wanted, count)))
        return wanted;
    const tf_value *model = holders->predecessor, *resumed = holders->successor;
    if (!model) model = spot_deleted_holder(op, spot_scoped_key(op, wanted));
    /* An earlier try may have done the handover, and its pool may have grown since. */
    if (resumed && (!model || spot_servers_wanted(resumed) > spot_servers_wanted(model)))
        model = resumed;

    int64_t size = model ? spot_servers_wanted(model) : !autoscales(op, wanted);
    if (autoscales(op, wanted)) size = spot_within_bounds(size, wanted);
    if (autoscales(op, wanted) && holders->predecessor && !(resumed && spot_autoscales(resumed)))
        wanted = tf_with(op->arena, wanted, "autoscaling", &tf_null);
    return tf_with(op->arena, wanted, count, tf_integer(op->arena, size));
}

/* Brings the pool that an earlier try made into line with today's plan. */
static const tf_value *resume(spot_op *op, spot_edit edit, const tf_value *pool) {
    op->live = pool;
    op->name = spot_name_of(pool);
    op->uid = spot_uid_of(pool);
    op->written_at = tf_now();
    spot_set_action(op, op->name, SPOT_CREATED);
    spot_note_made(op);
    edit.before = spot_state_of(op, pool, &tf_null);
    if (!edit.before) return NULL;
    const tf_value *patch = spot_merge_patch(op->arena, op->kind->fields, &edit);
    return patch->count ? spot_send_patch(op, patch) : pool;
}

static const tf_value *post(spot_op *op, const tf_value *wanted, const tf_value *predecessor) {
    if (tf_text(tf_get(wanted, "key")) && !spot_derive_name(op, wanted, predecessor)) return NULL;
    return spot_post(op, wanted,
                     predecessor ? TF_MAP_OF(op->arena, {SPOT_PREDECESSOR_PATH,
                                                         tf_dig(predecessor, "metadata.uid")})
                                 : &tf_null);
}

/* The autoscaler may have grown the old pool while the new one's nodes were joining. Afterwards
 * old->live is the old pool, or NULL if it is gone. */
static bool catch_up(spot_op *op, spot_op *old, const tf_change *change, const tf_value **pool) {
    for (;;) {
        old->live = NULL;
        spot_result found = spot_load_live(old);
        if (spot_is_gone(found)) return true;
        if (found.status != SPOT_OK) return spot_fail_to(old, "read", found, NULL);
        int64_t wanted = spot_within_bounds(spot_servers_wanted(old->live), change->planned);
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

static bool take_over_autoscaler(spot_op *op, const tf_change *change, const tf_value **pool,
                                 const spot_key_holders *holders) {
    if (!holders->predecessor || !autoscales(op, change->planned)) return true;
    spot_op old =
        spot_op_for_object(op, holders->autoscaled ? holders->autoscaled : holders->predecessor);
    if (!catch_up(op, &old, change, pool)) return false;

    op->live = *pool;
    spot_writer writer = spot_writer_for(op);
    spot_target from = spot_target_of(&old);
    const tf_value *bounds =
        spot_encode(op->arena, spot_find_field(op->kind->fields, "autoscaling"),
                    tf_get(change->planned, "autoscaling"));
    spot_handover done = spot_hand_over_autoscaler(
        &writer, old.live && spot_autoscales(old.live) ? &from : NULL, spot_target_of(op), bounds);
    if (done.result.status == SPOT_OK) {
        *pool = done.result.body;
        return true;
    }
    spot_fail_to(op, "hand the autoscaling over to", done.result, writer.refusal.advice);
    if (done.old_may_not_autoscale)
        tf_add_to_error(op->call,
                        tf_format(op->arena,
                                  "The old %s keeps its nodes, but may no longer autoscale. "
                                  "The next apply puts that right.",
                                  spot_subject(&old)));
    return false;
}

bool spot_create_pool(const tf_value **state, spot_op *op, const tf_change *change) {
    /* 1. Find the pool that this one replaces, and any that an earlier try left. */
    spot_edit edit = spot_edit_of(op, change);
    spot_key_holders holders = {0};
    const tf_value *pool = NULL;
    if (spot_take_key(&holders, op, &edit)) {
        /* 2. Make it at the old pool's size, or carry on with the earlier one. */
        edit.after = with_first_size(op, edit.after, &holders);
        pool = holders.successor ? resume(op, edit, holders.successor)
                                 : post(op, edit.after, holders.predecessor);
    }
    /* 3. Wait for its servers and its nodes, and then give it the autoscaler. */
    if (pool && spot_verify_create(op, edit.after, pool) && spot_await_ready(op, change, &pool) &&
        take_over_autoscaler(op, change, &pool, &holders)) {
        spot_note_lineage(op, pool, tf_text(tf_dig(pool, SPOT_PREDECESSOR_PATH)));
        *state = spot_state_after_write(op, change->planned, pool);
        return true;
    }
    /* 4. If any of that failed, keep the old pool, and take the new one back. */
    spot_note_failed_successor(op, spot_scoped_key(op, change->planned), true);
    if (pool && spot_roll_back(op, change->planned, holders.predecessor))
        *state = spot_state_after_write(op, change->planned, pool);
    return false;
}
