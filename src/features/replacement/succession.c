/* A keyed pool's UUID follows from its key, so it cannot be made twice, and a replacement knows
 * which pool it takes over from. It needs spot_pool_key and spot_key_check. */
#include "api/kube/guarded_writes.h"
#include "engine/failure.h"
#include "engine/names.h"
#include "engine/planned_action.h"
#include "engine/pulumi.h"
#include "features/feature_list.h"
#include "features/replacement/key_holders.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/pool_replacement.h"
#include "features/replacement/unfinished_rollout.h"
#include "tfplugin6/text.h"

static bool refuse_taken_key(spot_op *op, const spot_edit *edit, const tf_value *holder) {
    const spot_parent *parent = &op->kind->parent;
    spot_note_failed_successor(op, spot_name_of(holder), true);
    tf_error(op->call, TF_AT("key"), "A pool with this key already exists",
             "The pool \"%s\" has the key \"%s\" in the %s \"%s\". Nothing was changed.",
             spot_name_of(holder), spot_key_of(holder), parent->noun,
             tf_get(edit->after, parent->attribute)->text);
    bool may_be_own =
        tf_is_null(edit->before) && tf_text_equal(tf_get(holder, "plural")->text, op->kind->plural);
    if (may_be_own && spot_hides_predecessors(op) && !spot_needs_replacing(op, holder, edit->after))
        tf_add_to_error(
            op->call,
            tf_format(op->arena,
                      "If the plan said that it must be replaced: the new pool would be just like "
                      "it. That happens when a value such as server_class was not known at plan, "
                      "and has turned out the same. Plan again, now that it is known. To avoid "
                      "this, apply what the value comes from first, with -target.\n\n"
                      "If you used -replace or taint: change key in the same run, or untaint it, "
                      "or let it go first: %s.",
                      spot_how_to_delete_first(op)));
    tf_add_to_error(op->call, "If that is another pool, choose another key.");
    if (!may_be_own) return false;
    spot_op other = spot_op_for_object(op, holder);
    tf_add_to_error(op->call, tf_format(op->arena,
                                        "If you renamed its resource, %s. If state has lost it, "
                                        "adopt it:\n\n%s",
                                        spot_how_to_rename(op), spot_import_commands(&other)));
    return false;
}

/* A replacement that deletes first would find this out too late. spot_key_check looks at the pools
 * of this kind, since one of them may be the predecessor. */
static void check_other_kinds(spot_op *op, const tf_change *change) {
    const char *key = tf_text(tf_get(change->planned, "key"));
    if (!key || op->was_checked) return;
    const tf_value *pools = spot_pools_beside_replacement(op, change);
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (tf_text_equal(spot_key_of(pool), key) &&
            !tf_text_equal(tf_get(pool, "plural")->text, op->kind->plural))
            spot_report_certain_refusal(
                op, "key", "A pool with this key already exists",
                tf_format(op->arena,
                          "The %s \"%s\" has the key \"%s\". Choose another key, or take it from "
                          "that pool first, in a run of its own.",
                          tf_get(pool, "type_name")->text, spot_name_of(pool), key));
    }
}

/* Runs that race derive the same name, and Spot lets only one of them have it. */
static bool derive_name(spot_op *op, const tf_value *state) {
    const char *after = op->predecessor_stands ? spot_uid_of(op->predecessor) : NULL;
    for (int skipped = 0;; skipped++) {
        op->name = spot_uuid_from(
            op->arena, tf_format(op->arena, "%s/%s/%s/%s/%d", op->namespace, op->kind->plural,
                                 spot_scoped_key(op, state), after ? after : "", skipped));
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

/* Lists lag behind this run's own writes, so two of its calls could both find the key free. */
static bool claim_key(spot_op *op, const tf_value *state) {
    return !spot_run_note(op->run, "written keys", spot_scoped_key(op, state), &tf_true)->truth ||
           spot_refuse_shared_key(op, state);
}

static bool before_write(spot_op *op, spot_edit *edit) {
    const tf_value *key = tf_get(edit->after, "key");
    if (!tf_text(key) || tf_equal(key, tf_get(edit->before, "key"))) return true;
    spot_note_failed_successor(op, spot_scoped_key(op, edit->after), false);
    spot_key_holders found = {0};
    if (!spot_find_key_holders(&found, op, edit)) return false;
    if (found.stranger) return refuse_taken_key(op, edit, found.stranger);
    if (!claim_key(op, edit->after)) return false;
    if (!tf_is_null(edit->before)) return true;

    op->predecessor_stands = found.predecessor;
    op->predecessor = found.predecessor ? found.predecessor : spot_deleted_holder(op, edit->after);
    op->autoscaled = found.autoscaled;
    if (!found.successor) return derive_name(op, edit->after);
    op->live = found.successor;
    op->name = spot_name_of(found.successor);
    op->uid = spot_uid_of(found.successor);
    return true;
}

static const tf_value *complete_object(spot_op *op, const tf_value *object) {
    if (!op->predecessor_stands) return object;
    return tf_with_path(op->arena, object, SPOT_PREDECESSOR_PATH,
                        tf_string(op->arena, spot_uid_of(op->predecessor)));
}

static bool finish_create(spot_op *op, const tf_change *change, const tf_value **pool) {
    (void)change;
    spot_note_successor(op, *pool);
    return true;
}

/* A renamed resource is a create and a delete that nothing orders. If the create came first and
 * failed, the delete would leave no pool at all. */
static bool check_nothing_failed_to_replace(spot_op *op, const tf_value *state) {
    if (!spot_has_failed_successor(op, op->name) &&
        !spot_has_failed_successor(op, spot_scoped_key(op, state)))
        return true;
    return tf_error(op->call, NULL, "Nothing has taken this pool's place",
                    "The %s is kept, because the new pool that needs its key or its autoscaling "
                    "cannot be made. If you renamed its resource, %s. Otherwise keep both in the "
                    "configuration for one run, give the new one another key, and let only one "
                    "autoscale.",
                    spot_subject(op), spot_how_to_rename(op));
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (tf_is_null(change->planned))
        check_nothing_failed_to_replace(op, change->prior);
    else
        check_other_kinds(op, change);
}

/* If this is a replacement that deletes first, the next pool starts from this one's count. */
static bool before_delete(spot_op *op, const tf_value *state) {
    if (!check_nothing_failed_to_replace(op, state)) return false;
    spot_note_deleted_holder(op, state);
    if (spot_key_of(op->live)) spot_set_action(op, op->name, SPOT_DELETING);
    return true;
}

static void after_failed_create(spot_op *op, const tf_value *planned, bool is_tainted) {
    spot_note_failed_successor(op, spot_scoped_key(op, planned), true);
    if (!is_tainted || tf_is_null(tf_get(planned, "key"))) return;
    /* Without the mark, the create that replaces a tainted pool would take it for lost state. */
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_guarded_patch(
        &api, spot_target_of(op),
        tf_with_path(op->arena, &tf_null, SPOT_TAINTED_PATH, tf_string(op->arena, "true")));
}

const spot_feature spot_succession = {
    .check_plan = check_plan,
    .before_write = before_write,
    .complete_object = complete_object,
    .finish_create = finish_create,
    .after_failed_create = after_failed_create,
    .before_delete = before_delete,
};
