#include "features/replacement/key_holders.h"

#include "api/kube/refusal.h"
#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "features/feature_list.h"
#include "features/replacement/pool_key.h"
#include "tfplugin6/text.h"

const char *spot_immutable_difference(const spot_op *op, const tf_value *pool,
                                      const tf_value *wanted) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *value = tf_get(wanted, each->name);
        if (!spot_is_argument(each) || !(each->flags & REPLACE) || tf_is_unknown(value)) continue;
        const char *problem;
        const tf_value *live = spot_decode(&problem, op->arena, each, pool);
        bool is_unreported = live && tf_is_null(live) && each->flags & COMPUTED;
        if (live && !is_unreported && !spot_equivalent(op->arena, each, live, value))
            return each->name;
    }
    return NULL;
}

bool spot_needs_replacing(const spot_op *op, const tf_value *pool, const tf_value *wanted) {
    return tf_text(tf_dig(pool, SPOT_TAINTED_PATH)) || spot_immutable_difference(op, pool, wanted);
}

static spot_planned_action action_for(const spot_op *op, const tf_value *pool) {
    return spot_action_for(op, tf_get(pool, "plural")->text, spot_name_of(pool));
}

bool spot_is_going(const spot_op *op, const char *plural, const tf_value *pool) {
    spot_planned_action action = spot_action_for(op, plural, spot_name_of(pool));
    return action == SPOT_IN_STATE || action == SPOT_REPLACED || action == SPOT_DESTROYED ||
           action == SPOT_DELETING;
}

static bool is_going(const spot_op *op, const tf_value *pool) {
    return spot_is_going(op, tf_get(pool, "plural")->text, pool);
}

static bool is_of_this_kind(const spot_op *op, const tf_value *pool) {
    return tf_text_equal(tf_get(pool, "plural")->text, op->kind->plural);
}

spot_result spot_confirm_key_holder(const spot_op *op, const tf_value *listed, const char *key) {
    if (!tf_text_equal(spot_key_of(listed), key)) return spot_success(&tf_null);
    const tf_value *plural = tf_get(listed, "plural");
    spot_collection collection = {.plural = plural->text, .namespace = op->namespace};
    spot_result pool = spot_get(&op->api, collection, spot_name_of(listed));
    if (spot_is_gone(pool)) return spot_success(&tf_null);
    if (pool.status != SPOT_OK) return pool;
    if (!tf_text_equal(spot_key_of(pool.body), key) || spot_is_being_deleted(pool.body))
        return spot_success(&tf_null);
    return spot_success(tf_with(op->arena, tf_with(op->arena, pool.body, "plural", plural),
                                "type_name", tf_get(listed, "type_name")));
}

/* The other pools that have the key now. */
static spot_result read_holders(const spot_op *op, const tf_value *state) {
    const char *key = tf_get(state, "key")->text;
    spot_result pools = spot_pools_of(&op->api, spot_parents_of(op),
                                      tf_text(tf_get(state, op->kind->parent.attribute)));
    if (pools.status != SPOT_OK) return pools;
    tf_builder found = {.arena = op->arena};
    for (size_t i = 0; i < pools.body->count; i++) {
        const tf_value *listed = pools.body->items[i].value;
        if (tf_text_equal(spot_name_of(listed), op->name)) continue;
        spot_result holder = spot_confirm_key_holder(op, listed, key);
        if (holder.status != SPOT_OK) return holder;
        if (!tf_is_null(holder.body)) tf_push(&found, holder.body);
    }
    return spot_success(tf_build(&found, TF_LIST));
}

/* With create_before_destroy, the apply sees nothing of the old pool. A key_check then vouches that
 * the plan did. */
static bool may_take_over(const spot_op *op, const tf_value *pool, const tf_value *wanted) {
    return is_going(op, pool) ||
           (action_for(op, pool) == SPOT_UNSEEN && !tf_is_null(tf_get(wanted, "key_check")) &&
            spot_needs_replacing(op, pool, wanted));
}

/* `family` is the pools of this kind that have the key. The newest one decides:
 *
 *   it is as wanted, and what it replaces is going     an earlier try made it: carry on with it
 *   it is going itself                                 it is the predecessor
 *   otherwise                                          it is a stranger
 *
 * The first row also fits a pool that is in state, beside a deposed one. spot_key_check refuses
 * the plan that would replace such a pool by its like. */
static spot_key_holders place_in_family(const spot_op *op, const tf_value *family,
                                        const tf_value *wanted) {
    const tf_value *newest = spot_newest_pool(family),
                   *deleted = spot_deleted_holder(op, spot_scoped_key(op, wanted));
    if (!newest) return (spot_key_holders){0};
    const tf_value *before = spot_predecessor_in(family, newest);
    bool is_unseen = action_for(op, newest) == SPOT_UNSEEN;
    if (is_unseen && !spot_needs_replacing(op, newest, wanted) &&
        (before ? may_take_over(op, before, wanted) : spot_is_successor(newest, deleted)))
        return (spot_key_holders){.predecessor = before, .successor = newest};
    bool is_deposed = is_unseen && deleted && spot_is_successor(deleted, newest);
    return (spot_key_holders){.predecessor =
                                  is_deposed || may_take_over(op, newest, wanted) ? newest : NULL};
}

static spot_key_holders sort_holders(const spot_op *op, const tf_value *pools,
                                     const spot_edit *edit) {
    tf_builder family = {.arena = op->arena}, strangers = {.arena = op->arena};
    for (size_t i = 0; tf_is_null(edit->before) && i < pools->count; i++)
        if (is_of_this_kind(op, pools->items[i].value)) tf_push(&family, pools->items[i].value);
    spot_key_holders sorted = place_in_family(op, tf_build(&family, TF_LIST), edit->after);
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        /* Older pools of the family are deposed, and the CLI deletes them later. */
        bool is_family = (sorted.predecessor || sorted.successor) && is_of_this_kind(op, pool) &&
                         (is_going(op, pool) || action_for(op, pool) == SPOT_UNSEEN);
        if (is_family && pool != sorted.successor && spot_autoscales(pool))
            sorted.autoscaled = pool;
        if (!is_family && !is_going(op, pool)) tf_push(&strangers, pool);
    }
    sorted.stranger = spot_oldest_pool(tf_build(&strangers, TF_LIST));
    return sorted;
}

static bool never(const void *unused) {
    (void)unused;
    return false;
}

bool spot_find_key_holders(spot_key_holders *found, spot_op *op, const spot_edit *edit) {
    /* Another change in this apply may be about to give the key up, so a conflict gets time. */
    spot_refusal_retries retries = {.deadline = op->deadline};
    do {
        spot_result pools = read_holders(op, edit->after);
        if (pools.status != SPOT_OK)
            return spot_fail(op, "check that the key is free", pools, NULL);
        if (!spot_check_no_group_has_key(op, pools.body)) return false;
        /* A pool that is being updated looks like one that is going, until its plan is noted. */
        if (pools.body->count) spot_run_await(op->run, 100, never, NULL);
        *found = sort_holders(op, pools.body, edit);
    } while (found->stranger &&
             spot_retry_refusal(&retries, (spot_refusal){.retry_for = SPOT_GRACE}));
    return true;
}
