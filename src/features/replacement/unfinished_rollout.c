/* What a plan makes of a rollout that did not finish, and left two pools with one key. */
#include "features/replacement/unfinished_rollout.h"

#include "api/cache/search_cache.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "features/feature_list.h"
#include "features/replacement/key_holders.h"
#include "features/replacement/pool_key.h"
#include "tfplugin6/json.h"

static bool is_keyed(const tf_value *pool, const void *unused) {
    (void)unused;
    return spot_key_of(pool) && !spot_is_being_deleted(pool);
}

static bool index_rollouts(const spot_op *op, const spot_api *api) {
    if (spot_lineage_is_whole(op)) return true;
    spot_result found = spot_search(api, spot_collection_of(op), SPOT_ANY_RECENT, is_keyed, NULL);
    if (found.status != SPOT_OK) return false;
    for (size_t i = 0; i < found.body->count; i++) {
        const tf_value *pool = found.body->items[i].value;
        spot_note_lineage(op, pool, tf_text(tf_dig(pool, SPOT_PREDECESSOR_PATH)));
    }
    spot_note_lineage_is_whole(op);
    return true;
}

const tf_value *spot_unfinished_successor(const spot_op *op, const spot_api *api) {
    return index_rollouts(op, api) ? spot_noted_successor(op) : NULL;
}

/* NULL if all are known. */
static const char *unknown_immutable(const spot_op *op, const tf_change *change) {
    for (const spot_field *each = op->kind->fields; each->name; each++)
        if (each->flags & REPLACE && tf_is_unknown(tf_get(change->config, each->name)))
            return each->name;
    return NULL;
}

/* The apply would make yet another pool, and leave `leftover` in no state. */
static bool refuse_third_pool(spot_op *op, const tf_value *leftover, const char *attribute) {
    const char *problem;
    const tf_value *value =
        spot_decode(&problem, op->arena, spot_find_field(op->kind->fields, attribute), leftover);
    return tf_error(op->call, TF_AT(attribute), "Another rollout was left unfinished",
                    "An earlier run made the pool \"%s\" to replace this one, and did not finish. "
                    "First apply with %s = %s, which carries on with that pool, or deletes it if "
                    "it does not become ready. Then make this change. If you only renamed the "
                    "resource, %s. %s",
                    spot_name_of(leftover), attribute,
                    tf_json_print(op->arena, value ? value : &tf_null), spot_how_to_rename(op),
                    spot_how_to_destroy_despite_plan(op));
}

/* The apply would take `own` for what a killed run left behind, and return it as the new pool. */
static bool refuse_like_for_like(spot_op *op, const tf_value *own, const tf_value *old,
                                 const char *unknown) {
    const char *cause =
        unknown ? tf_format(op->arena,
                            "%s is not known until apply, so this plan replaces it again. Apply "
                            "what that value comes from first, with -target, and then the rest.",
                            unknown)
                : "This plan replaces it by a pool just like it. First apply without -replace, "
                  "and after terraform untaint if it is tainted, which deletes the old pool. If "
                  "you renamed its resource, add a moved block.";
    return tf_error(op->call, NULL, "The last rollout has not finished",
                    "The pool \"%s\" took over from \"%s\", which has not been deleted yet. %s %s",
                    spot_name_of(own), spot_name_of(old), cause,
                    spot_how_to_destroy_despite_plan(op));
}

bool spot_check_unfinished(spot_op *op, const tf_change *change, const tf_value *family,
                           const tf_value *own, bool is_first_plan) {
    const tf_value *newest = spot_newest_pool(family), *old = spot_predecessor_in(family, own);
    const char *unknown = unknown_immutable(op, change);
    if (own != newest) {
        const char *differs = spot_immutable_difference(op, newest, change->planned);
        if (!differs) differs = unknown;
        return !differs || !is_first_plan || refuse_third_pool(op, newest, differs);
    }
    return !old || !spot_hides_predecessors(op) || spot_needs_replacing(op, own, change->planned) ||
           refuse_like_for_like(op, own, old, unknown);
}

typedef struct {
    const spot_op *op;
    const char *name;
} other_pool;

static bool is_seen(const void *context) {
    const other_pool *pool = context;
    return !pool->name ||
           spot_action_for(pool->op, pool->op->kind->plural, pool->name) != SPOT_UNSEEN;
}

/* This proves nothing, since the CLI may come to that pool later, or never. */
static bool may_be_in_no_state(const spot_op *op, const char *name) {
    return spot_run_await(op->run, 500, is_seen, &(other_pool){op, name}) == SPOT_NEVER_NOTED;
}

static void check_plan(spot_op *op, const tf_change *change) {
    static const char look_for_leaks[] =
        "The guide \"Running it as a team\" says how to find the pools that no state has.";
    spot_api api;
    if (!op->uid || op->plan.type != SPOT_PLAN_UPDATE || tf_is_null(tf_get(change->prior, "key")))
        return;
    op->namespace = spot_advisory_sign_in(&api, op);
    if (!op->namespace || !index_rollouts(op, &api)) return;
    /* This pool is its resource's current one, so a newer pool cannot be a deposed one. */
    const char *next = spot_name_of(spot_noted_successor(op));
    if (!is_seen(&(other_pool){op, next}))
        tf_warning(op->call, NULL, "A rollout was left unfinished",
                   "An earlier run made the pool \"%s\" to replace the %s, and did not finish. "
                   "That pool is billed. Make the same change again to carry on with it. %s",
                   next, spot_subject(op), look_for_leaks);
    const char *old = spot_noted_predecessor(op);
    if (op->plan.phase == SPOT_PLANNING && may_be_in_no_state(op, old))
        tf_warning(op->call, NULL, "The old pool still runs",
                   "The %s took over from the pool \"%s\", which still runs and is billed. If "
                   "this plan destroys that pool, there is nothing to do. %s",
                   spot_subject(op), old, look_for_leaks);
}

const spot_feature spot_unfinished_rollout = {.check_plan = check_plan};
