/* Says what goes with a cloudspace or a VM cloudspace that a plan destroys or replaces, and
 * which pools one has when its name turns out to be taken. */
#include <inttypes.h>

#include "api/spot/pools.h"
#include "api/wording.h"
#include "engine/plan_marker.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/replacement/pool_key.h"
#include "tfplugin6/buffer.h"
#include "tfplugin6/text.h"

enum { MOST_NAMED = 10, MOST_IMPORT_BLOCKS = 100 };

static const char *some_names(tf_arena *arena, const tf_value *pools) {
    const char *names = "";
    for (size_t i = 0; i < pools->count && i < MOST_NAMED; i++)
        names = tf_text_list_add(arena, names, spot_name_of(pools->items[i].value));
    return pools->count > MOST_NAMED
               ? tf_format(arena, "%s, and %zu more", names, pools->count - MOST_NAMED)
               : names;
}

static const char *describe_pools(const spot_op *op, const tf_value *pools) {
    if (tf_is_null(pools)) return "\n\nAny pools that it has go with it. They could not be listed.";
    int64_t servers = 0;
    for (size_t i = 0; i < pools->count; i++) servers += spot_servers_held(pools->items[i].value);
    if (!pools->count) return "";
    return tf_format(op->arena, "\n\n%s with it, with %s: %s.",
                     pools->count == 1 ? "This pool goes" : "These pools go",
                     spot_counted(op->arena, servers, "server"), some_names(op->arena, pools));
}

static const char *values_left_behind(const spot_op *op, const tf_change *change) {
    const char *list = "";
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        const tf_value *live = tf_get(change->prior, each->name);
        if (!(each->flags & TF_DEFAULT_ON_CREATE) || tf_is_empty(live)) continue;
        if (!tf_is_null(tf_get(change->config, each->name))) continue;
        if (each->default_value && tf_equal(each->default_value, live)) continue;
        const char *shown = live->text ? live->text : live->truth ? "true" : "false";
        list = tf_text_list_add(op->arena, list,
                                tf_format(op->arena, "%s (now %s)", each->name, shown));
    }
    return list;
}

/* It needs no request, so protection holds when Spot cannot list the pools. */
static const char *protected_pool_that_stays(const spot_op *op, const char *parent_name) {
    for (const spot_pool_type *type = spot_pool_types; type->plural; type++) {
        if (!tf_text_equal(type->parent_plural, op->kind->plural)) continue;
        const tf_value *names = spot_names_with_action(op, type->plural);
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i].value->text;
            if (tf_text_equal(spot_protected_under(op, type->plural, name), parent_name) &&
                spot_action_for(op, type->plural, name) == SPOT_KEPT)
                return name;
        }
    }
    return NULL;
}

/* A pool that depends on the cloudspace is planned after it. So one that is already planned to stay
 * has no such dependency. */
static void check_pools_that_stay(spot_op *op, const char *name, const tf_value *pools) {
    const char *protected = protected_pool_that_stays(op, name);
    if (protected) {
        tf_error(
            op->call, NULL, "Deletion protection is on",
            "The pool \"%s\" has deletion_protection = true, and Spot would delete it with the "
            "%s. Keep the %s, or set the pool's deletion_protection to false and apply first.",
            protected, spot_subject(op), op->kind->noun);
        return;
    }
    tf_builder staying = {.arena = op->arena};
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        const char *plural = tf_get(pool, "plural")->text;
        if (spot_action_for(op, plural, spot_name_of(pool)) == SPOT_KEPT) tf_push(&staying, pool);
    }
    if (!staying.count) return;
    const char *detail =
        tf_format(op->arena,
                  "These pools have no dependency on the %s, so this plan leaves them as they are, "
                  "and Spot deletes them with it: %s. Give them %s in place of its name.",
                  spot_subject(op), some_names(op->arena, tf_build(&staying, TF_LIST)),
                  spot_id_reference(op, op->kind->type_name));
    if (op->plan.type == SPOT_PLAN_FORCED_REPLACE)
        tf_error(op->call, NULL, "Nothing orders the pools after their cloudspace", "%s", detail);
    else
        spot_warn_of_risk(op, NULL, "Nothing orders the pools after their cloudspace", "%s",
                          detail);
}

static void warn_of_replacement(spot_op *op, const tf_change *change, const tf_value *pools) {
    const char *changed = "";
    for (size_t i = 0; i < change->replace->count; i++)
        if (change->replace->items[i].value->truth)
            changed = tf_text_list_add(op->arena, changed, change->replace->items[i].key);
    const char *lost = values_left_behind(op, change);
    spot_warn_of_risk(
        op, NULL, tf_format(op->arena, "The %s will be replaced", op->kind->noun),
        "%s the %s, with all that runs in it.%s%s\n\nIf it keeps its name, the old one must go "
        "first: %s.",
        *changed ? tf_format(op->arena, "Changing %s destroys", changed) : "This plan destroys",
        spot_subject(op), describe_pools(op, pools),
        *lost ? tf_format(op->arena,
                          "\n\nThese are not in the configuration, so the new cloudspace gets "
                          "defaults for them: %s.",
                          lost)
              : "",
        spot_how_to_delete_first(op));
}

static void warn_of_destruction(spot_op *op, const tf_value *pools) {
    const char *summary = tf_format(op->arena, "The %s will be destroyed", op->kind->noun);
    const char *detail =
        tf_format(op->arena, "This plan destroys the %s, with all that runs in it.%s",
                  spot_subject(op), describe_pools(op, pools));
    spot_warn_of_likely_risk(op, summary, detail);
}

static void check_plan(spot_op *op, const tf_change *change) {
    bool destroys = tf_is_null(change->planned);
    if (!destroys && (!spot_is_unchecked_replacement(op))) return;
    const char *name = destroys ? op->name : op->plan.replaces;
    const tf_value *pools = spot_pools_advisory(op, op->kind->plural, name);
    if (destroys)
        warn_of_destruction(op, pools);
    else
        warn_of_replacement(op, change, pools);
    check_pools_that_stay(op, name, pools);
    if (destroys && op->plan.phase == SPOT_PHASE_UNKNOWN) spot_mark_destroy_plan(op);
}

/* After state is lost, adopting the cloudspace alone would make each of its pools a second time. */
void spot_list_pools_to_adopt(spot_op *op) {
    const tf_value *pools = spot_pools_advisory(op, op->kind->plural, op->name);
    tf_buffer blocks = {.limit = SIZE_MAX / 2};
    size_t count = 0;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        const char *name = spot_name_of(pool), *key = spot_key_of(pool);
        if (spot_action_for(op, tf_get(pool, "plural")->text, name) != SPOT_UNSEEN ||
            ++count > MOST_IMPORT_BLOCKS)
            continue;
        const char *class = tf_text(tf_dig(pool, "spec.serverClass"));
        tf_buffer_add(&blocks, tf_format(op->arena, "\n\n  # %s, %" PRId64 " wanted%s%s\n",
                                         class ? class : "Autopilot", spot_servers_wanted(pool),
                                         key ? ", key " : "", key ? key : ""));
        tf_buffer_add(
            &blocks,
            spot_import_block(
                op, spot_group_of(pool) ? "spot_nodegroup" : tf_get(pool, "type_name")->text,
                tf_format(op->arena, "pool_%.8s", name), name));
    }
    const char *text = tf_buffer_finish(&blocks, op->arena);
    if (!count) return;
    tf_add_to_error(op->call, tf_format(op->arena,
                                        "It has %s. Adopt each that this configuration made, under "
                                        "its own resource's name, or the "
                                        "next apply makes it again.%s%s",
                                        spot_counted(op->arena, (int64_t)count, "pool"), text,
                                        count > MOST_IMPORT_BLOCKS
                                            ? "\n\nThe spot_nodepools data source lists the rest."
                                            : ""));
}

const spot_feature spot_cloudspace_loss = {.check_plan = check_plan};
