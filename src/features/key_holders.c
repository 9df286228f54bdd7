#include "key_holders.h"

#include "failure.h"
#include "fate.h"
#include "pool_key.h"
#include "pools.h"
#include "pulumi.h"
#include "refusal.h"
#include "tfplugin6/text.h"

bool spot_is_successor(const tf_value *pool, const tf_value *of) {
    return of && spot_uid_of(of) &&
           tf_text_equal(tf_text(tf_dig(pool, SPOT_PREDECESSOR_PATH)), spot_uid_of(of));
}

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

static spot_fate fate_of(const spot_op *op, const tf_value *pool) {
    return spot_fate_of(op, tf_get(pool, "plural")->text, spot_name_of(pool));
}

static bool is_seen_to_go(const spot_op *op, const tf_value *pool) {
    spot_fate fate = fate_of(op, pool);
    return fate == SPOT_IN_STATE || fate == SPOT_REPLACED || fate == SPOT_DESTROYED;
}

static bool is_of_this_kind(const spot_op *op, const tf_value *pool) {
    return tf_text_equal(tf_get(pool, "plural")->text, op->kind->plural);
}

/* The other pools that have the key now. The shared list may be old, so each is read again. */
static spot_result read_holders(const spot_op *op, const tf_value *state) {
    const char *key = tf_get(state, "key")->text;
    spot_result pools = spot_pools_of(&op->api, spot_parents_of(op),
                                      tf_text(tf_get(state, op->kind->parent.attribute)));
    if (pools.status != SPOT_OK) return pools;
    tf_builder found = {.arena = op->arena};
    for (size_t i = 0; i < pools.body->count; i++) {
        const tf_value *listed = pools.body->items[i].value, *plural = tf_get(listed, "plural");
        if (!tf_text_equal(spot_key_of(listed), key) ||
            tf_text_equal(spot_name_of(listed), op->name))
            continue;
        spot_result pool = spot_get(
            &op->api, (spot_collection){.plural = plural->text, .namespace = op->namespace},
            spot_name_of(listed));
        if (spot_is_gone(pool)) continue;
        if (pool.status != SPOT_OK) return pool;
        if (!tf_text_equal(spot_key_of(pool.body), key) || spot_is_being_deleted(pool.body))
            continue;
        tf_push(&found, tf_with(op->arena, tf_with(op->arena, pool.body, "plural", plural),
                                "type_name", tf_get(listed, "type_name")));
    }
    return spot_success(tf_build(&found, TF_LIST));
}

/* Of the two ends of an unfinished move, the newer one if this run has seen it go. Otherwise the
 * older one, which is the one in state after a killed run. */
static const tf_value *find_predecessor(const spot_op *op, const tf_value *pools,
                                        const tf_value *wanted) {
    const tf_value *seen = NULL, *inferred = NULL;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (!is_of_this_kind(op, pool)) continue;
        if (is_seen_to_go(op, pool) && (!seen || spot_is_successor(pool, seen))) seen = pool;
        if (fate_of(op, pool) == SPOT_UNSEEN && !tf_is_null(tf_get(wanted, "key_check")) &&
            spot_needs_replacing(op, pool, wanted) &&
            (!inferred || spot_is_successor(inferred, pool)))
            inferred = pool;
    }
    return seen ? seen : inferred;
}

static spot_key_holders sort_holders(const spot_op *op, const tf_value *pools,
                                     const spot_edit *edit) {
    const tf_value *old =
        tf_is_null(edit->before) ? find_predecessor(op, pools, edit->after) : NULL;
    spot_key_holders sorted = {.predecessor = old};
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        /* The predecessor's own predecessor is one that the CLI has deposed, and deletes later. */
        if (pool == old || is_seen_to_go(op, pool) || (old && spot_is_successor(old, pool)))
            continue;
        if (spot_is_successor(pool, old))
            sorted.successor = pool;
        else if (!sorted.stranger || spot_is_successor(sorted.stranger, pool))
            sorted.stranger = pool;
    }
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
        /* A pool that is being updated looks like one that is going, until its plan is noted. */
        if (pools.body->count) spot_run_await(op->run, 100, never, NULL);
        *found = sort_holders(op, pools.body, edit);
    } while (found->stranger &&
             spot_retry_refusal(&retries, (spot_refusal){.retry_for = SPOT_GRACE}));
    return true;
}
