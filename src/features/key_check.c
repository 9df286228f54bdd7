/* Keeps Terraform from taking a stranger's pool for the one that a new pool replaces.
 *
 * Terraform repeats each plan during the apply. For a create_before_destroy it then shows nothing
 * of the old pool, so that plan looks just like one made after lost state, and only Terraform knows
 * which it is. It does compare the two plans. So where a plan cannot tell, key_check gets a value
 * that no other plan will have, and the apply goes on only if its first plan left that unknown. */
#include "failure.h"
#include "fate.h"
#include "feature_list.h"
#include "key_holders.h"
#include "names.h"
#include "pool_key.h"
#include "pulumi.h"
#include "tfplugin6/text.h"
#include "whole_lists.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "key_check", .type = TF_STRING, .flags = STABLE,
     .doc = "For the provider's own use: it stops an apply that would give a second pool this "
            "`key`. Null unless the pool took its key over from another."},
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

static bool may_hold_key(const tf_value *pool, const void *context) {
    const search *work = context;
    const spot_kind *kind = work->op->kind;
    return !spot_is_being_deleted(pool) &&
           may_be(tf_get(work->planned, "key"), spot_key_of(pool)) &&
           may_be(tf_get(work->planned, kind->parent.attribute), spot_parent_name(kind, pool));
}

static bool is_seen(const spot_op *op, const tf_value *pool) {
    return spot_fate_of(op, op->kind->plural, spot_name_of(pool)) != SPOT_UNSEEN;
}

static bool takes_over_from_a_pool_in_state(const void *context) {
    const search *work = context;
    for (size_t i = 0; i < work->holders->count; i++) {
        const tf_value *pool = work->holders->items[i].value;
        if (is_seen(work->op, pool) &&
            (work->is_first_plan || spot_needs_replacing(work->op, pool, work->planned)))
            return true;
    }
    return false;
}

/* A pool that the apply would take for the predecessor, or that would fail a replacement half-way.
 * Of the two ends of a move, this is the older: once that is imported, the move resumes. */
static const tf_value *holder_in_the_way(const search *work) {
    const tf_value *found = NULL;
    for (size_t i = 0; i < work->holders->count; i++) {
        const tf_value *pool = work->holders->items[i].value;
        if ((work->op->replaces || spot_needs_replacing(work->op, pool, work->planned)) &&
            (!found || spot_is_successor(found, pool)))
            found = pool;
    }
    return found;
}

/* Not advisory, since the apply of a move cannot go on without the answer. */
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
    return tf_string(op->arena,
                     tf_format(op->arena,
                               "The key is taken. Unless this run replaces the pool that has it, "
                               "choose another key or adopt that pool:%s (check %.8s)",
                               spot_import_commands(&other), spot_random_uuid(op->arena)));
}

static const tf_value *check_for(spot_op *op, const tf_change *change) {
    if (tf_is_null(tf_get(change->planned, "key")) || !spot_hides_predecessors(op)) return &tf_null;
    search work = {
        .op = op,
        .planned = change->planned,
        .is_first_plan =
            op->replaces || spot_run_is_planning(op->run) || !tf_is_wholly_known(change->config),
    };
    work.holders = find_holders(op, &work);
    const tf_value *holder = spot_scoped_key(op, change->planned) ? holder_in_the_way(&work) : NULL;
    if (holder) spot_run_await(op->run, 500, takes_over_from_a_pool_in_state, &work);
    if (takes_over_from_a_pool_in_state(&work)) return &tf_unknown;
    if (holder) return challenge(op, &work, holder);
    return op->replaces ? &tf_unknown : &tf_null;
}

static void finish_plan(spot_op *op, tf_change *change) {
    if (tf_is_null(change->prior))
        change->planned = tf_with(op->arena, change->planned, "key_check", check_for(op, change));
}

static const tf_value *after_write(const spot_op *op, const tf_value *state) {
    return tf_with(op->arena, state, "key_check",
                   tf_unknowns_as_null(op->arena, tf_get(state, "key_check")));
}

const spot_feature spot_key_check = {
    .fields = fields,
    .finish_plan = finish_plan,
    .after_write = after_write,
};
