/* A keyed pool's UUID follows from its key, so it cannot be made twice, and a replacement knows
 * which pool it takes over from. It needs spot_pool_key and spot_key_check. */
#include "failure.h"
#include "feature_list.h"
#include "guarded_writes.h"
#include "key_holders.h"
#include "names.h"
#include "pool_key.h"
#include "pool_replacement.h"
#include "pulumi.h"
#include "tfplugin6/text.h"

static bool refuse_taken_key(spot_op *op, const spot_edit *edit, const tf_value *holder) {
    const spot_parent *parent = &op->kind->parent;
    tf_error(op->call, TF_AT("key"), "A pool with this key already exists",
             "The pool \"%s\" has the key \"%s\" in the %s \"%s\". Nothing was changed. If that is "
             "another pool, choose another key.",
             spot_name_of(holder), spot_key_of(holder), parent->noun,
             tf_get(edit->after, parent->attribute)->text);
    if (!tf_is_null(edit->before) ||
        !tf_text_equal(tf_get(holder, "plural")->text, op->kind->plural))
        return false;
    spot_op other = spot_op_for_object(op, holder);
    tf_add_to_error(
        op->call,
        tf_format(op->arena, "If an earlier run made it for this resource, adopt it:\n\n%s",
                  spot_import_commands(&other)));
    if (!spot_hides_predecessors(op)) return false;
    tf_add_to_error(
        op->call,
        spot_needs_replacing(op, holder, edit->after)
            ? "If this plan replaces it, apply again."
            : tf_format(op->arena,
                        "To replace it by a pool just like it, change key in the same run. Or let "
                        "it go first: %s.",
                        spot_how_to_delete_first(op)));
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

static bool resume_with(spot_op *op, const spot_edit *edit, const tf_value *successor) {
    const char *differs = spot_immutable_difference(op, successor, edit->after);
    if (differs)
        return tf_error(op->call, TF_AT(differs), "Another move was left unfinished",
                        "An earlier run made the pool \"%s\" to replace this one, with another %s. "
                        "Nothing was changed. Finish that move by setting %s as it was then, or "
                        "delete that pool in the Spot console.",
                        spot_name_of(successor), differs, differs);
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

static const char *deleted_topic(const spot_op *op) {
    return tf_format(op->arena, "deleted %s", op->kind->plural);
}

static bool before_write(spot_op *op, spot_edit *edit) {
    const tf_value *key = tf_get(edit->after, "key");
    if (!tf_text(key) || tf_equal(key, tf_get(edit->before, "key"))) return true;
    spot_key_holders found = {0};
    if (!spot_find_key_holders(&found, op, edit)) return false;
    if (found.stranger) return refuse_taken_key(op, edit, found.stranger);
    if (!tf_is_null(edit->before)) return true;

    const tf_value *deleted =
        spot_run_recall(op->run, deleted_topic(op), spot_scoped_key(op, edit->after));
    op->predecessor_stands = found.predecessor;
    op->predecessor = found.predecessor || tf_is_null(deleted) ? found.predecessor : deleted;
    return found.successor ? resume_with(op, edit, found.successor) : derive_name(op, edit->after);
}

static const tf_value *complete_object(spot_op *op, const tf_value *object) {
    if (!op->predecessor_stands) return object;
    return tf_with_path(op->arena, object, SPOT_PREDECESSOR_PATH,
                        tf_string(op->arena, spot_uid_of(op->predecessor)));
}

/* If this is a replacement that deletes first, the next pool starts from this one's count. */
static bool before_delete(spot_op *op, const tf_value *state) {
    spot_run_note(op->run, deleted_topic(op), spot_scoped_key(op, state),
                  TF_MAP_OF(op->arena, {"spec", tf_get(op->live, "spec")}));
    return true;
}

/* Without the mark, the create that replaces a tainted pool would take it for lost state. */
static void after_tainted_create(spot_op *op, const tf_value *planned) {
    if (tf_is_null(tf_get(planned, "key"))) return;
    spot_api api = spot_limited(&op->api, 15 * TF_SECOND);
    spot_guarded_patch(
        &api, spot_target_of(op),
        tf_with_path(op->arena, &tf_null, SPOT_TAINTED_PATH, tf_string(op->arena, "true")));
}

const spot_feature spot_succession = {
    .check_plan = check_other_kinds,
    .before_write = before_write,
    .complete_object = complete_object,
    .after_tainted_create = after_tainted_create,
    .before_delete = before_delete,
};
