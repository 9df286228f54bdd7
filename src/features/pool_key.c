/* A name of the user's own for a pool. A keyed pool's UUID follows from its key, so it cannot be
 * made twice, and a replacement can tell which pool it takes over from. */
#include <string.h>

#include "fate.h"
#include "feature_list.h"
#include "names.h"
#include "pool_key.h"
#include "pools.h"
#include "pulumi.h"
#include "refusal.h"
#include "tfplugin6/text.h"
#include "whole_lists.h"

#define KEY_PATH "metadata.annotations.terraform-provider-spot/key"
/* The uid of the pool that this one was made to replace. */
#define PREDECESSOR_PATH "metadata.annotations.terraform-provider-spot/replaces"

static bool validate_key(tf_call *call, const tf_path *path, const tf_value *key) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    return (key->length && key->length <= 63 && strspn(key->text, allowed) == key->length) ||
           tf_error(
               call, path, "Invalid key",
               "key is \"%s\". A key is 1 to 63 letters, digits, dots, underscores and hyphens.",
               key->text);
}

// clang-format off
static const spot_field fields[] = {
    {.name = "key", .type = TF_STRING, .flags = OPTIONAL | LOOKUP_ARGUMENT, .api = KEY_PATH,
     .validate = validate_key, .doc = "Your own name for the pool, unique in its cloudspace.",
     .usage = "A keyed pool cannot be made twice, and can move to another class without losing "
              "nodes. Letters, digits, `.`, `_` and `-`, 63 at most."},
    {0},
};
// clang-format on

const char *spot_key_of(const tf_value *pool) { return tf_text(tf_dig(pool, KEY_PATH)); }

static const char *parent_in(const spot_op *op, const tf_value *state) {
    return tf_text(tf_get(state, op->kind->parent.attribute));
}

/* Such as "cloudspaces/prod/workers", or NULL if `state` has no key or its parent is unknown. */
static const char *scoped_key(const spot_op *op, const tf_value *state) {
    const char *key = tf_text(tf_get(state, "key")), *parent = parent_in(op, state);
    return key && parent ? tf_format(op->arena, "%s/%s/%s", op->kind->parent.plural, parent, key)
                         : NULL;
}

bool spot_is_successor(const tf_value *pool, const tf_value *of) {
    return of && spot_uid_of(of) &&
           tf_text_equal(tf_text(tf_dig(pool, PREDECESSOR_PATH)), spot_uid_of(of));
}

static bool is_any_successor(const tf_value *pool, const void *unused) {
    (void)unused;
    return tf_text(tf_dig(pool, PREDECESSOR_PATH)) && !spot_is_being_deleted(pool);
}

const tf_value *spot_unfinished_successor(const spot_op *op, const spot_api *api, const char *uid) {
    static const char successors[] = "successors", indexed[] = "kinds whose successors are noted";
    if (!spot_run_recall(op->run, indexed, op->kind->plural)->truth) {
        spot_result found =
            spot_search(api, spot_collection_of(op), SPOT_ANY_RECENT, is_any_successor, NULL);
        if (found.status != SPOT_OK) return NULL;
        for (size_t i = 0; i < found.body->count; i++)
            spot_run_note(op->run, successors,
                          tf_dig(found.body->items[i].value, PREDECESSOR_PATH)->text,
                          found.body->items[i].value);
        spot_run_note(op->run, indexed, op->kind->plural, &tf_true);
    }
    return spot_run_recall(op->run, successors, uid);
}

/* Planning */

static void check_no_other_resource_has_it(spot_op *op, const tf_change *change) {
    /* A replacement claims the key in its second plan. */
    if (!spot_plans_each_resource_once(op) || tf_change_replaces(change)) return;
    const char *own = op->name ? op->name : op->replaces;
    const tf_value *claim = tf_string(op->arena, own ? own : "a new pool");
    const tf_value *earlier =
        spot_run_note(op->run, "keys", scoped_key(op, change->planned), claim);
    if (!tf_is_null(earlier) && !(own && tf_equal(earlier, claim)))
        tf_error(op->call, TF_AT("key"), "Two pools have the same key",
                 "Another pool of this configuration has the key \"%s\" in the %s \"%s\". Give "
                 "each its own. %s",
                 tf_get(change->planned, "key")->text, op->kind->parent.noun,
                 parent_in(op, change->planned), spot_how_to_destroy_despite_plan(op));
}

static void check_plan(spot_op *op, const tf_change *change) {
    check_no_other_resource_has_it(op, change);
    spot_api api;
    if (!op->uid || op->replaces || tf_is_null(tf_get(change->prior, "key"))) return;
    op->namespace = spot_advisory_sign_in(&api, op);
    const tf_value *successor = op->namespace ? spot_unfinished_successor(op, &api, op->uid) : NULL;
    if (successor && tf_is_present(successor) &&
        spot_fate_of(op, op->kind->plural, spot_name_of(successor)) == SPOT_UNSEEN)
        tf_warning(op->call, NULL, "A move was left unfinished",
                   "An earlier run made the pool \"%s\" to replace the %s, and did not finish. "
                   "That pool is "
                   "billed. Make the same change again to carry on with it, or delete it in the "
                   "Spot console.",
                   spot_name_of(successor), spot_subject(op));
}

/* Writing */

typedef struct {
    const tf_value *predecessor, *successor, *stranger; /* Each may be NULL. */
} holders;

static spot_fate fate_of(const spot_op *op, const tf_value *pool) {
    return spot_fate_of(op, tf_get(pool, "plural")->text, spot_name_of(pool));
}

static bool is_going(const spot_op *op, const tf_value *pool) {
    spot_fate fate = fate_of(op, pool);
    return fate == SPOT_IN_STATE || fate == SPOT_REPLACED || fate == SPOT_DESTROYED;
}

static bool is_of_this_kind(const spot_op *op, const tf_value *pool) {
    return tf_text_equal(tf_get(pool, "plural")->text, op->kind->plural);
}

/* The other pools that have the key now. The shared list may be old, so each is read again. */
static spot_result read_holders(const spot_op *op, const tf_value *state) {
    const char *key = tf_get(state, "key")->text;
    spot_result pools = spot_pools_of(&op->api, spot_parents_of(op), parent_in(op, state));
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

static holders sort_holders(const spot_op *op, const tf_value *pools, bool is_create) {
    holders sorted = {0};
    for (size_t i = 0; is_create && i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (is_going(op, pool) && is_of_this_kind(op, pool) &&
            (!sorted.predecessor || spot_is_successor(pool, sorted.predecessor)))
            sorted.predecessor = pool;
    }
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        /* The predecessor's own predecessor is one that the CLI has deposed, and deletes later. */
        if (is_going(op, pool) ||
            (sorted.predecessor && spot_is_successor(sorted.predecessor, pool)))
            continue;
        if (spot_is_successor(pool, sorted.predecessor)) sorted.successor = pool;
        /* Of two ends of an unfinished move, the old one is to be imported: the move then resumes.
         */
        else if (!sorted.stranger || spot_is_successor(sorted.stranger, pool))
            sorted.stranger = pool;
    }
    return sorted;
}

static bool never(const void *unused) {
    (void)unused;
    return false;
}

/* Another change in the same apply may be about to give the key up, so a conflict gets a little
 * time. */
static bool find_holders(holders *found, spot_op *op, const spot_edit *edit) {
    spot_refusal_retries retries = {.deadline = op->deadline};
    do {
        spot_result pools = read_holders(op, edit->after);
        if (pools.status != SPOT_OK)
            return spot_fail(op, "check that the key is free", pools, NULL);
        /* A pool that is only being updated looks like one that is going, until its plan is noted.
         */
        if (pools.body->count) spot_run_await(op->run, 100, never, NULL);
        *found = sort_holders(op, pools.body, tf_is_null(edit->before));
    } while (found->stranger &&
             spot_retry_refusal(&retries, (spot_refusal){.retry_for = SPOT_GRACE}));
    return true;
}

static bool refuse_taken_key(spot_op *op, const spot_edit *edit, const tf_value *holder) {
    tf_error(op->call, TF_AT("key"), "A pool with this key already exists",
             "The pool \"%s\" has the key \"%s\" in the %s \"%s\". Nothing was changed. If that is "
             "another pool, choose another key.",
             spot_name_of(holder), spot_key_of(holder), op->kind->parent.noun,
             parent_in(op, edit->after));
    spot_op other = spot_op_for_object(op, holder);
    if (tf_is_null(edit->before) && is_of_this_kind(op, holder))
        tf_add_to_error(
            op->call,
            tf_format(op->arena, "If an earlier run made it for this resource, adopt it:\n\n%s",
                      spot_import_commands(&other)));
    return false;
}

static bool resume_with(spot_op *op, const spot_edit *edit, const tf_value *successor) {
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *wanted = tf_get(edit->after, each->name);
        if (!spot_is_argument(each) || !(each->flags & REPLACE) || tf_is_unknown(wanted)) continue;
        const char *problem;
        const tf_value *live = spot_decode(&problem, op->arena, each, successor);
        if (live && (tf_is_null(live) || spot_equivalent(op->arena, each, live, wanted))) continue;
        return tf_error(op->call, TF_AT(each->name), "Another move was left unfinished",
                        "An earlier run made the pool \"%s\" to replace this one, with another %s. "
                        "Nothing was changed. "
                        "Finish that move by setting %s as it was then, or delete that pool in the "
                        "Spot console.",
                        spot_name_of(successor), each->name, each->name);
    }
    op->live = successor;
    op->name = spot_name_of(successor);
    op->uid = spot_uid_of(successor);
    return true;
}

/* Runs that race derive the same name, and Spot lets only one of them have it. */
static bool derive_name(spot_op *op, const tf_value *state) {
    const char *after = op->predecessor_stands ? spot_uid_of(op->predecessor) : NULL;
    for (int skipped = 0;; skipped++) {
        op->name = spot_uuid_from(
            op->arena, tf_format(op->arena, "%s/%s/%s/%s/%d", op->namespace, op->kind->plural,
                                 scoped_key(op, state), after ? after : "", skipped));
        spot_result found = spot_get(&op->api, spot_collection_of(op), op->name);
        if (found.status == SPOT_NOT_FOUND) return true;
        if (found.status != SPOT_OK)
            return spot_fail(op, "check that the key is free", found, NULL);
        /* Otherwise the name is held by a pool that is going, or that has another key by now. */
        if (tf_text_equal(spot_key_of(found.body), tf_get(state, "key")->text) &&
            !spot_is_being_deleted(found.body))
            return true;
    }
}

static const char *deleted_topic(const spot_op *op) {
    return tf_format(op->arena, "deleted %s", op->kind->plural);
}

static bool before_write(spot_op *op, spot_edit *edit) {
    const tf_value *key = tf_get(edit->after, "key");
    if (!tf_text(key) || tf_equal(key, tf_get(edit->before, "key"))) return true;
    holders found = {0};
    if (!find_holders(&found, op, edit)) return false;
    if (found.stranger) return refuse_taken_key(op, edit, found.stranger);
    if (!tf_is_null(edit->before)) return true;

    const tf_value *deleted =
        spot_run_recall(op->run, deleted_topic(op), scoped_key(op, edit->after));
    op->predecessor_stands = found.predecessor;
    op->predecessor = found.predecessor || tf_is_null(deleted) ? found.predecessor : deleted;
    return found.successor ? resume_with(op, edit, found.successor) : derive_name(op, edit->after);
}

static const tf_value *complete_object(spot_op *op, const tf_value *object) {
    if (!op->predecessor_stands) return object;
    return tf_with_path(op->arena, object, PREDECESSOR_PATH,
                        tf_string(op->arena, spot_uid_of(op->predecessor)));
}

/* If this is a replacement that deletes first, the next pool starts from this one's count. */
static bool before_delete(spot_op *op, const tf_value *state) {
    spot_run_note(op->run, deleted_topic(op), scoped_key(op, state),
                  TF_MAP_OF(op->arena, {"spec", tf_get(op->live, "spec")}));
    return true;
}

const spot_feature spot_pool_key = {
    .fields = fields,
    .check_plan = check_plan,
    .before_write = before_write,
    .complete_object = complete_object,
    .before_delete = before_delete,
};
