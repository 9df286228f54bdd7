/* Warns when both ends of a keyed pool's move still run, and only one is in state. */
#include "unfinished_move.h"

#include "failure.h"
#include "fate.h"
#include "feature_list.h"
#include "key_holders.h"
#include "pool_key.h"
#include "whole_lists.h"

/* Notes in the run, by uid. */
static const char successors[] = "successors", keyed_pools[] = "keyed pools",
                  predecessors[] = "uids of predecessors";

static bool is_keyed(const tf_value *pool, const void *unused) {
    (void)unused;
    return spot_key_of(pool) && !spot_is_being_deleted(pool);
}

static bool note_moves(const spot_op *op, const spot_api *api) {
    static const char noted[] = "kinds whose moves are noted";
    if (spot_run_recall(op->run, noted, op->kind->plural)->truth) return true;
    spot_result found = spot_search(api, spot_collection_of(op), SPOT_ANY_RECENT, is_keyed, NULL);
    if (found.status != SPOT_OK) return false;
    for (size_t i = 0; i < found.body->count; i++) {
        const tf_value *pool = found.body->items[i].value,
                       *old = tf_dig(pool, SPOT_PREDECESSOR_PATH);
        spot_run_note(op->run, keyed_pools, spot_uid_of(pool), tf_dig(pool, "metadata.name"));
        spot_run_note(op->run, predecessors, spot_uid_of(pool), old);
        spot_run_note(op->run, successors, tf_text(old), pool);
    }
    spot_run_note(op->run, noted, op->kind->plural, &tf_true);
    return true;
}

const tf_value *spot_unfinished_successor(const spot_op *op, const spot_api *api) {
    return note_moves(op, api) ? spot_run_recall(op->run, successors, op->uid) : NULL;
}

typedef struct {
    const spot_op *op;
    const char *name;
} other_end;

static bool is_seen(const void *context) {
    const other_end *pool = context;
    return !pool->name || spot_fate_of(pool->op, pool->op->kind->plural, pool->name) != SPOT_UNSEEN;
}

static bool is_left_out_of_state(const spot_op *op, const char *name) {
    return spot_run_await(op->run, 500, is_seen, &(other_end){op, name}) != SPOT_KNOWN;
}

static void check_plan(spot_op *op, const tf_change *change) {
    spot_api api;
    if (!op->uid || op->replaces || tf_is_null(tf_get(change->prior, "key"))) return;
    op->namespace = spot_advisory_sign_in(&api, op);
    if (!op->namespace || !note_moves(op, &api)) return;
    const char *next = spot_name_of(spot_run_recall(op->run, successors, op->uid));
    if (is_left_out_of_state(op, next))
        tf_warning(op->call, NULL, "A move was left unfinished",
                   "An earlier run made the pool \"%s\" to replace the %s, and did not finish. "
                   "That pool is billed. Make the same change again to carry on with it, or delete "
                   "it in the Spot console.",
                   next, spot_subject(op));
    const char *old_uid = tf_text(spot_run_recall(op->run, predecessors, op->uid));
    const char *old = tf_text(spot_run_recall(op->run, keyed_pools, old_uid));
    if (spot_run_is_planning(op->run) && is_left_out_of_state(op, old))
        tf_warning(op->call, NULL, "A move was left unfinished",
                   "The %s took over from the pool \"%s\", which still runs, is billed, and is not "
                   "in state. Delete it in the Spot console.",
                   spot_subject(op), old);
}

const spot_feature spot_unfinished_move = {.check_plan = check_plan};
