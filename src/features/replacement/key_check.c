/* Keeps Terraform from taking a stranger's pool for the one that a new pool replaces.
 *
 * Terraform repeats each plan during the apply. For a create_before_destroy it then shows nothing
 * of the old pool, so that plan looks just like one made after lost state, and only Terraform knows
 * which it is. It does compare the two plans. So where a plan cannot tell, key_check gets a value
 * that no other plan will have, and the apply goes on only if its first plan left that unknown. */
#include "api/cache/search_cache.h"
#include "api/kube/uuid.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "features/feature_list.h"
#include "features/replacement/key_holders.h"
#include "features/replacement/node_loss.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/steps.h"
#include "features/replacement/unfinished_rollout.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "key_check", .type = TF_STRING, .flags = STABLE,
     .doc = "For the provider's own use: it stops an apply that would give a second pool this "
            "`key`. Null after the next refresh."},
    {0},
};
// clang-format on

typedef struct {
    const spot_op *op;
    const tf_value *planned;
    const tf_value *holders;
    bool is_first_plan; /* False if it may be the one that an apply repeats. */
} search;

static bool may_be(const tf_value *planned, const char *live) {
    return live && (tf_is_unknown(planned) || tf_text_equal(tf_text(planned), live));
}

static spot_planned_action action_for(const spot_op *op, const tf_value *pool) {
    return spot_action_for(op, op->kind->plural, spot_name_of(pool));
}

static bool may_hold_key(const tf_value *pool, const void *context) {
    const search *work = context;
    const spot_kind *kind = work->op->kind;
    return !spot_is_being_deleted(pool) &&
           may_be(tf_get(work->planned, "key"), spot_key_of(pool)) &&
           may_be(tf_get(work->planned, kind->parent.attribute), spot_parent_name(kind, pool)) &&
           action_for(work->op, pool) != SPOT_GONE;
}

/* The holder that the new pool takes over from, as far as this run has seen, or NULL. */
static const tf_value *own_holder(const search *work) {
    const spot_op *op = work->op;
    tf_builder going = {.arena = op->arena};
    for (size_t i = 0; i < work->holders->count; i++) {
        const tf_value *pool = work->holders->items[i].value;
        if (tf_text_equal(spot_name_of(pool), op->plan.replaces)) return pool;
        if (spot_is_going(op, op->kind->plural, pool)) tf_push(&going, pool);
    }
    return spot_newest_pool(tf_build(&going, TF_LIST));
}

static bool newest_has_a_plan(const void *context) {
    const search *work = context;
    spot_planned_action action = action_for(work->op, spot_newest_pool(work->holders));
    return action != SPOT_UNSEEN && action != SPOT_IN_STATE;
}

/* A pool that the apply would take for the predecessor, or that would fail a replacement half-way.
 */
static const tf_value *holder_in_the_way(const search *work) {
    tf_builder found = {.arena = work->op->arena};
    for (size_t i = 0; i < work->holders->count; i++) {
        const tf_value *pool = work->holders->items[i].value;
        if (work->op->plan.replaces || spot_needs_replacing(work->op, pool, work->planned))
            tf_push(&found, pool);
    }
    return spot_oldest_pool(tf_build(&found, TF_LIST));
}

/* Not advisory, since the apply of a rollout cannot go on without the answer. */
static const tf_value *find_holders(spot_op *op, const search *work) {
    spot_api api = spot_limited(&op->api, TF_MINUTE);
    op->namespace = spot_try_sign_in(&api);
    if (!op->namespace) return &tf_null;
    spot_result found =
        spot_search(&api, spot_collection_of(op), SPOT_ANY_RECENT, may_hold_key, work);
    return found.status == SPOT_OK ? found.body : &tf_null;
}

static const tf_value *challenge(spot_op *op, const search *work, const tf_value *holder) {
    spot_op other = spot_op_for_object(op, holder);
    if (work->is_first_plan) {
        tf_error(op->call, TF_AT("key"), "A pool with this key already exists",
                 "The %s has the key \"%s\", and this run has not come across it in state. If it "
                 "is another pool, choose another key. If you renamed its resource, add a moved "
                 "block. If an earlier run made it for this resource, adopt it:\n\n%s\n\n%s",
                 spot_subject(&other), spot_key_of(holder), spot_import_commands(&other),
                 spot_how_to_destroy_despite_plan(op));
        return &tf_null;
    }
    /* If Terraform lets the create begin, that takes this note back. */
    spot_note_failed_successor(op, spot_scoped_key(op, work->planned), true);
    return tf_string(op->arena,
                     tf_format(op->arena,
                               "The key is taken. Unless this run replaces the pool that has it, "
                               "choose another key or adopt that pool:%s (check %.8s)",
                               spot_import_commands(&other), spot_random_uuid(op->arena)));
}

/* A pool that stays gives its key up in an update, which nothing orders before this create. */
static const tf_value *wait_for_handover(spot_op *op, const tf_value *holder) {
    if (op->plan.replaces)
        tf_error(op->call, TF_AT("key"), "A pool with this key already exists",
                 "The pool \"%s\" has the key \"%s\". Choose another key, or take it from that "
                 "pool first, in a run of its own. %s",
                 spot_name_of(holder), spot_key_of(holder), spot_how_to_destroy_despite_plan(op));
    return &tf_null;
}

/* With its key or its parent unknown, the new pool may turn out to have any holder's. It may take
 * over only if no other pool than the one that it replaces could be mistaken for that one. */
static const tf_value *check_for_unknown_key(const search *work, const tf_value *own) {
    const spot_op *op = work->op;
    if (!op->plan.replaces) return &tf_null;
    for (size_t i = 0; i < work->holders->count; i++) {
        const tf_value *pool = work->holders->items[i].value;
        bool is_family =
            own && tf_text_equal(spot_name_of(own), op->plan.replaces) &&
            tf_text_equal(spot_key_of(pool), spot_key_of(own)) &&
            tf_text_equal(spot_parent_name(op->kind, pool), spot_parent_name(op->kind, own));
        if (!is_family) return &tf_null;
    }
    return &tf_unknown;
}

/* No holder of the key is known to be the pool that this one replaces. */
static const tf_value *check_for_strangers(spot_op *op, const search *work) {
    const tf_value *holder = holder_in_the_way(work);
    if (!holder) return op->plan.replaces ? &tf_unknown : &tf_null;
    if (op->plan.replaces) spot_run_await(op->run, 500, newest_has_a_plan, work);
    if (own_holder(work)) return &tf_unknown;
    return action_for(op, holder) == SPOT_KEPT ? wait_for_handover(op, holder)
                                               : challenge(op, work, holder);
}

static const tf_value *check_for(spot_op *op, const tf_change *change) {
    if (tf_is_null(tf_get(change->planned, "key"))) return &tf_null;
    bool is_needed = spot_hides_predecessors(op);
    search work = {
        .op = op,
        .planned = change->planned,
        .is_first_plan = op->plan.replaces || op->plan.phase == SPOT_PLANNING ||
                         !tf_is_wholly_known(change->config) || !is_needed,
    };
    work.holders = find_holders(op, &work);
    bool is_known = spot_scoped_key(op, change->planned);
    if (is_known && !spot_check_no_group_has_key(op, work.holders)) return &tf_null;
    if (work.holders->count && is_known && is_needed && !op->plan.replaces)
        spot_run_await(op->run, 500, newest_has_a_plan, &work);
    const tf_value *own = own_holder(&work);
    if (!is_known && (!is_needed || tf_is_null(check_for_unknown_key(&work, own)))) return &tf_null;
    if (own && action_for(op, own) == SPOT_DELETING) return &tf_null;
    if (own && !spot_check_unfinished(op, change, work.holders, own, work.is_first_plan))
        return &tf_null;
    if (!is_needed) return &tf_null;

    if (own && action_for(op, own) == SPOT_IN_STATE && !op->plan.replaces)
        spot_warn_of_taint(op, own);
    return own || !is_known ? &tf_unknown : check_for_strangers(op, &work);
}

void spot_plan_key_check(spot_op *op, tf_change *change) {
    change->planned = tf_with(op->arena, change->planned, "key_check", check_for(op, change));
}

static const tf_value *after_write(const spot_op *op, const tf_value *state) {
    return tf_with(op->arena, state, "key_check",
                   tf_unknowns_as_null(op->arena, tf_get(state, "key_check")));
}

/* A create must return what its plan said, so a refresh is the first chance to clear it. */
static const tf_value *after_read(const spot_op *op, const tf_value *prior, const tf_value *state) {
    (void)prior;
    return tf_with(op->arena, state, "key_check", &tf_null);
}

const spot_feature spot_key_check = {
    .fields = fields,
    .after_write = after_write,
    .after_read = after_read,
};
