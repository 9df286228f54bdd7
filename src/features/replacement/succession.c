/* A keyed pool's UUID follows from its key, so it cannot be made twice, and a replacement knows
 * which pool it takes over from. It needs spot_pool_key and spot_key_check. */
#include "api/kube/uuid.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "features/feature_list.h"
#include "features/replacement/key_holders.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/pool_replacement.h"
#include "features/replacement/steps.h"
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
                      "or let it go first: %s.\n\n"
                      "If the plan said that it is deposed: an interrupted run set it aside, and "
                      "made no new pool. To keep it, take the resource out of state with "
                      "terraform state rm, and import the pool as below.",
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

/* Refuses at plan a key that a pool of another kind has, since a replacement that deletes first
 * would find that out after its delete. key_check.c looks at the pools of the same kind. */
static void check_other_kinds(spot_op *op, const tf_change *change) {
    const char *key = tf_text(tf_get(change->planned, "key"));
    if (!key || op->plan.type == SPOT_PLAN_REPLACE_AGAIN) return;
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
bool spot_derive_name(spot_op *op, const tf_value *state, const tf_value *predecessor) {
    const char *after = predecessor ? spot_uid_of(predecessor) : NULL;
    for (int skipped = 0;; skipped++) {
        op->name = spot_uuid_from(
            op->arena, tf_format(op->arena, "%s/%s/%s/%s/%d", op->namespace, op->kind->plural,
                                 spot_scoped_key(op, state), after ? after : "", skipped));
        spot_result found = spot_get(&op->api, spot_collection_of(op), op->name);
        if (found.status == SPOT_NOT_FOUND) return true;
        if (found.status != SPOT_OK)
            return spot_fail(op, "check that the key is free", found, NULL);
        /* A pool with this key has the name, so the POST will report the race. If the pool is
         * being deleted, or has another key by now, try the next name. */
        if (tf_text_equal(spot_key_of(found.body), tf_get(state, "key")->text) &&
            !spot_is_being_deleted(found.body))
            return true;
    }
}

bool spot_take_key(spot_key_holders *found, spot_op *op, const spot_edit *edit) {
    const char *key = spot_scoped_key(op, edit->after);
    if (!key || tf_equal(tf_get(edit->after, "key"), tf_get(edit->before, "key"))) return true;
    spot_note_failed_successor(op, key, false);
    if (!spot_find_key_holders(found, op, edit)) return false;
    if (found->stranger) return refuse_taken_key(op, edit, found->stranger);
    /* Lists lag behind this run's own writes, so two of its calls could both find the key free. */
    return spot_claim_key_in_write(op, key) || spot_refuse_shared_key(op, edit->after);
}

static bool before_write(spot_op *op, spot_edit *edit) {
    return spot_take_key(&(spot_key_holders){0}, op, edit);
}

/* A renamed resource is a create and a delete that nothing orders. If the create came first and
 * failed, the delete would leave no pool at all. */
bool spot_check_no_failed_successor(spot_op *op, const tf_value *state) {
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
        spot_check_no_failed_successor(op, change->prior);
    else
        check_other_kinds(op, change);
}

const spot_feature spot_succession = {.check_plan = check_plan, .before_write = before_write};
