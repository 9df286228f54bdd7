/* Spot may allow only one autoscaling pool in a cloudspace. That is disputed, so plans warn. */
#include "api/kube/refusal.h"
#include "api/spot/pools.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/risk.h"
#include "features/feature_list.h"
#include "features/replacement/lineage.h"
#include "features/replacement/pool_key.h"
#include "features/replacement/pool_replacement.h"
#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

static const char summary[] = "Another pool autoscales";

static const char *describe(const spot_op *op, const char *other) {
    return tf_format(
        op->arena,
        "Spot is reported to allow only one autoscaling pool in a cloudspace, and this "
        "one has %s, so it may refuse this change. Unless this plan turns autoscaling "
        "off there, or deletes that pool, give one of the two a fixed count.",
        other);
}

void spot_warn_of_other_autoscaler(spot_op *op, const char *other) {
    spot_warn_of_risk(op, TF_AT("autoscaling"), summary, "%s%s", describe(op, other),
                      op->plan.replaces ? spot_nodes_at_stake(op) : "");
}

const char *spot_other_autoscaler(const spot_op *op, const char *cloudspace, const char *key) {
    if (!cloudspace || op->plan.phase == SPOT_APPLYING) return NULL;
    if (spot_plans_each_resource_once(op) && !spot_claim_autoscaler(op, cloudspace))
        return "another in this plan";
    spot_planned_action parent = spot_action_for(op, "cloudspaces", cloudspace);
    if (parent == SPOT_CREATED || parent == SPOT_REPLACED) return NULL;
    const tf_value *pools = spot_pools_advisory(op, "cloudspaces", cloudspace);
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        const char *name = spot_name_of(pool);
        bool is_own =
            tf_text_equal(name, op->name) || (key && tf_text_equal(spot_key_of(pool), key));
        if (spot_autoscales(pool) && !is_own && !spot_gives_up_autoscaler(op, name) &&
            spot_action_for(op, "spotnodepools", name) != SPOT_DESTROYED)
            return name;
    }
    return NULL;
}

static void check_replacement(spot_op *op, const tf_change *change) {
    const tf_value *pools = spot_pools_beside_replacement(op, change), *other = NULL;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (!spot_autoscales(pool)) continue;
        if (tf_text_equal(spot_name_of(pool), op->plan.replaces)) return;
        other = pool;
    }
    if (other) spot_warn_of_other_autoscaler(op, spot_name_of(other));
}

static void check_plan(spot_op *op, const tf_change *change) {
    bool was_on = tf_is_present(tf_get(change->prior, "autoscaling"));
    if (was_on && tf_is_null(tf_get(change->planned, "autoscaling")))
        spot_note_gives_up_autoscaler(op);
    /* A node group checks this for all its pools together. */
    if (!op->kind->workflows || op->plan.type == SPOT_PLAN_REPLACE_AGAIN ||
        !tf_is_present(tf_get(change->planned, "autoscaling")))
        return;
    if (op->plan.replaces) {
        check_replacement(op, change);
        return;
    }
    const char *other =
        was_on ? NULL
               : spot_other_autoscaler(op, tf_text(tf_get(change->planned, "cloudspace_name")),
                                       tf_text(tf_get(change->planned, "key")));
    /* No error under strict: the other pool may give it up later in this plan, and no node goes. */
    if (other) tf_warning(op->call, TF_AT("autoscaling"), summary, "%s", describe(op, other));
}

/* The other autoscaling pool of the same cloudspace, preferring one that is staying. */
static const tf_value *other_autoscaling_pool(const spot_op *op, const tf_value *pools,
                                              const tf_value *written) {
    const tf_value *own = op->live ? op->live : written;
    const tf_value *cloudspace = tf_dig(own, "spec.cloudSpace"), *other = NULL;
    for (size_t i = 0; i < pools->count; i++) {
        const tf_value *pool = pools->items[i].value;
        if (spot_autoscales(pool) && tf_equal(tf_dig(pool, "spec.cloudSpace"), cloudspace) &&
            !tf_text_equal(spot_name_of(pool), op->name) &&
            (!other || spot_is_being_deleted(other)))
            other = pool;
    }
    return other;
}

static spot_refusal explain_refusal(spot_op *op, const tf_value *written, const char *message) {
    (void)message;
    if (!spot_autoscales(written)) return (spot_refusal){0};
    spot_api scratch = spot_scratch(&op->api);
    spot_result pools = spot_list(&scratch, spot_collection_of(op));
    const tf_value *other =
        pools.status == SPOT_OK ? other_autoscaling_pool(op, pools.body, written) : NULL;
    spot_refusal refusal = {.retry_for = SPOT_ONCE_MORE};
    const char *for_a_replacement =
        !op->kind->workflows
            ? ""
            : tf_format(op->arena,
                        " To replace an autoscaling pool and keep its nodes, give it a key, and "
                        "apply that before the change. Otherwise it must be deleted first: %s.",
                        spot_how_to_delete_first(op));
    if (other && op->live && spot_is_successor(other, op->live))
        refusal = (spot_refusal){
            .advice = tf_format(op->arena,
                                "An earlier run made the pool \"%s\" to replace this one, gave it "
                                "the autoscaler, and did not finish. First apply with server_class "
                                "= %s, which carries on with that pool. Then make this change.",
                                spot_name_of(other),
                                tf_json_print(op->arena, tf_dig(other, "spec.serverClass")))};
    else if (other)
        refusal = (spot_refusal){
            tf_format(op->arena,
                      "Spot allows one autoscaling pool in a cloudspace, and this one has %s. Turn "
                      "autoscaling off there first.%s",
                      spot_name_of(other), for_a_replacement),
            spot_is_being_deleted(other) ? SPOT_UNTIL_TIMEOUT : SPOT_GRACE,
            tf_copy_text(op->arena, spot_name_of(other))};
    tf_arena_free(scratch.arena);
    return refusal;
}

const spot_feature spot_one_autoscaler = {
    .check_plan = check_plan,
    .explain_refusal = explain_refusal,
};
