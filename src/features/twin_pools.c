/* After lost state or a killed run, a plan would make a pool again. This warns of that. */
#include "fate.h"
#include "feature_list.h"
#include "pool_key.h"
#include "pools.h"
#include "pulumi.h"
#include "tfplugin6/text.h"
#include "whole_lists.h"

typedef struct {
    const spot_op *op;
    const tf_value *planned, *twins;
} search;

static bool is_unseen(const spot_op *op, const tf_value *pool) {
    return spot_fate_of(op, op->kind->plural, spot_name_of(pool)) == SPOT_UNSEEN;
}

static bool has_same_arguments(const spot_op *op, const tf_value *pool, const tf_value *planned) {
    tf_arena *scratch = tf_arena_new();
    bool same = true;
    for (const spot_field *each = op->kind->fields; same && each->name; each++) {
        const tf_value *wanted = tf_get(planned, each->name);
        if (!spot_is_argument(each) || !tf_is_wholly_known(wanted) ||
            tf_text_equal(each->name, "key"))
            continue;
        const char *problem;
        const tf_value *live = spot_decode(&problem, scratch, each, pool);
        bool is_spots_to_set =
            each->flags & COMPUTED && (tf_is_null(wanted) || (live && tf_is_null(live)));
        same = is_spots_to_set || (live && spot_equivalent(scratch, each, live, wanted));
    }
    tf_arena_free(scratch);
    return same;
}

static bool is_twin(const tf_value *pool, const void *context) {
    const search *work = context;
    const spot_op *op = work->op;
    const char *parent = spot_parent_name(op->kind, pool),
               *key = tf_text(tf_get(work->planned, "key"));
    const char *wanted_parent = tf_text(tf_get(work->planned, op->kind->parent.attribute));
    /* With lost state, the parent is planned as new too, and its id is unknown. */
    bool has_parent = wanted_parent
                          ? tf_text_equal(parent, wanted_parent)
                          : spot_fate_of(op, op->kind->parent.plural, parent) == SPOT_CREATED;
    if (!has_parent || !is_unseen(op, pool) || spot_is_being_deleted(pool) ||
        spot_is_autopilot_child(pool))
        return false;
    return (key && tf_text_equal(key, spot_key_of(pool))) ||
           (!spot_key_of(pool) && has_same_arguments(op, pool, work->planned));
}

static const tf_value *first_unseen(const search *work) {
    for (size_t i = 0; i < work->twins->count; i++)
        if (is_unseen(work->op, work->twins->items[i].value)) return work->twins->items[i].value;
    return NULL;
}

static bool are_all_seen(const void *work) { return !first_unseen(work); }

static void check_plan(spot_op *op, const tf_change *change) {
    if (!tf_is_null(change->prior) || op->replaces || !op->api.client) return;
    /* The CLI plans again during an apply, when it no longer shows the pools that stay as they are.
     */
    if (spot_client_has_written(op->api.client)) return;
    spot_api api;
    op->namespace = spot_advisory_sign_in(&api, op);
    if (!op->namespace) return;
    search work = {.op = op, .planned = change->planned};
    spot_result found = spot_search(&api, spot_collection_of(op), SPOT_ANY_RECENT, is_twin, &work);
    work.twins = found.body;
    if (found.status != SPOT_OK ||
        spot_run_await(op->run, 500, are_all_seen, &work) != SPOT_NEVER_NOTED)
        return;
    const tf_value *twin = first_unseen(&work);
    if (!twin) return;

    spot_op other = spot_op_for_object(op, twin);
    bool has_same_key = spot_key_of(twin) &&
                        tf_text_equal(spot_key_of(twin), tf_text(tf_get(change->planned, "key")));
    tf_warning(op->call, NULL, "A pool just like this one already exists",
               "The %s has the same %s, and this run has not come across it in state. If no other "
               "resource manages "
               "it, %s Adopt it instead:\n\n%s",
               spot_subject(&other), has_same_key ? "key" : "arguments",
               has_same_key
                   ? "the apply will stop here."
                   : "it may be left from lost state or a killed run, and you would pay for both.",
               spot_import_commands(&other));
}

const spot_feature spot_twin_pools = {.check_plan = check_plan};
