/* Warns when a plan would make a pool that already exists, as after lost state or a killed run. */
#include "api/cache/search_cache.h"
#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/replacement/lineage.h"
#include "features/replacement/pool_key.h"
#include "tfplugin6/text.h"

typedef struct {
    const spot_op *op;
    const tf_value *planned, *twins;
} search;

static bool is_unseen(const spot_op *op, const tf_value *pool) {
    return spot_action_for(op, op->kind->plural, spot_name_of(pool)) == SPOT_UNSEEN;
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
        const tf_value *live = spot_decode_as_written(&problem, scratch, each, pool, wanted);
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
                          : spot_action_for(op, op->kind->parent.plural, parent) == SPOT_CREATED;
    if (!has_parent || spot_is_being_deleted(pool) || spot_forbid_owned_pool(NULL, pool))
        return false;
    if (spot_key_of(pool)) return tf_text_equal(key, spot_key_of(pool));
    return is_unseen(op, pool) && has_same_arguments(op, pool, work->planned);
}

/* A pool that a killed rollout left behind is no twin, since the create carries on with it. */
static const tf_value *first_unseen(const search *work) {
    tf_builder unseen = {.arena = work->op->arena};
    for (size_t i = 0; i < work->twins->count; i++) {
        const tf_value *pool = work->twins->items[i].value,
                       *old = spot_predecessor_in(work->twins, pool);
        if (is_unseen(work->op, pool) && (!old || is_unseen(work->op, old))) tf_push(&unseen, pool);
    }
    return spot_oldest_pool(tf_build(&unseen, TF_LIST));
}

static bool are_all_seen(const void *work) { return !first_unseen(work); }

static void report_twin(spot_op *op, const tf_value *twin) {
    spot_op other = spot_op_for_object(op, twin);
    static const char summary[] = "A pool just like this one already exists";
    const char *detail = tf_format(
        op->arena,
        "The %s has the same %s, and this run has not come across it in state. If no other "
        "resource manages it, %s Adopt it instead:\n\n%s",
        spot_subject(&other), spot_key_of(twin) ? "key" : "arguments",
        spot_key_of(twin)
            ? "the apply will stop here."
            : "it may be left from lost state or a killed run, and you would pay for both.",
        spot_import_commands(&other));
    spot_warn_of_likely_risk(op, summary, detail);
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (op->plan.type != SPOT_PLAN_CREATE || !op->api.client) return;
    /* A pool has the key, and the key check has dealt with it. */
    if (!tf_is_null(tf_get(change->planned, "key_check"))) return;
    /* The CLI plans again during an apply, without showing the pools that stay as they are. */
    if (op->plan.phase == SPOT_APPLYING) return;
    spot_api api;
    op->namespace = spot_advisory_sign_in(&api, op);
    if (!op->namespace) return;
    search work = {.op = op, .planned = change->planned};
    spot_result found = spot_search(&api, spot_collection_of(op), SPOT_ANY_RECENT, is_twin, &work);
    work.twins = found.body;
    if (found.status != SPOT_OK) return;
    if (spot_run_await(op->run, 500, are_all_seen, &work) != SPOT_NEVER_NOTED) return;
    const tf_value *twin = first_unseen(&work);
    if (twin) report_twin(op, twin);
}

const spot_feature spot_twin_pools = {.check_plan = check_plan};
