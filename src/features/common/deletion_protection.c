/* Refuses to destroy or replace an object. */
#include "features/common/deletion_protection.h"
#include "api/spot/pools.h"
#include "engine/planned_action.h"
#include "engine/pulumi.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

// clang-format off
static const spot_field fields[] = {
    {.name = "deletion_protection", .type = TF_BOOL, .flags = PROVIDER_ONLY,
     .default_value = &tf_false, .doc = "Refuse to destroy or replace it. The default is `false`."},
    {0},
};
// clang-format on

static const char *topic(const spot_op *op, const char *plural) {
    return tf_format(op->arena, "protected %s", plural);
}

/* Notes the name of a protected object's parent, or true if it has none. */
static void on_state_opened(const spot_op *op, const tf_value *state) {
    const char *parent = op->kind->parent.attribute;
    if (tf_get(state, "deletion_protection")->truth)
        spot_run_note(op->run, topic(op, op->kind->plural), op->name,
                      parent ? tf_get(state, parent) : &tf_true);
    else if (spot_is_protected(op, op->kind->plural, op->name))
        spot_run_note(op->run, topic(op, op->kind->plural), op->name, &tf_null);
}

bool spot_is_protected(const spot_op *op, const char *plural, const char *name) {
    return !tf_is_null(spot_run_recall(op->run, topic(op, plural), name));
}

const char *spot_protected_pool_that_stays(const spot_op *op, const char *parent_name) {
    for (const spot_pool_type *type = spot_pool_types; type->plural; type++) {
        if (!tf_text_equal(type->parent_plural, op->kind->plural)) continue;
        const tf_value *names = spot_run_keys(op->run, op->arena, topic(op, type->plural));
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i].value->text;
            const tf_value *parent = spot_run_recall(op->run, topic(op, type->plural), name);
            if (tf_text_equal(tf_text(parent), parent_name) &&
                spot_action_for(op, type->plural, name) == SPOT_KEPT)
                return name;
        }
    }
    return NULL;
}

static bool refuse(spot_op *op) {
    return tf_error(op->call, NULL, "Deletion protection is on",
                    "The %s has deletion_protection = true, so it cannot be destroyed or replaced. "
                    "To allow that, or a destroy, set it to false and apply first.%s",
                    spot_subject(op), spot_note_on_taint(op));
}

static bool before_delete(spot_op *op, const tf_value *state) {
    return !tf_get(state, "deletion_protection")->truth || refuse(op);
}

static void check_plan(spot_op *op, const tf_change *change) {
    if (tf_is_null(change->planned) || tf_change_replaces(change)) before_delete(op, change->prior);
    /* -replace and a taint come with no prior state. By the time that the delete refused, whatever
     * depends on this object would be gone. */
    else if (spot_is_protected(op, op->kind->plural, op->replaces))
        refuse(op);
}

const spot_feature spot_deletion_protection = {
    .fields = fields,
    .check_plan = check_plan,
    .before_delete = before_delete,
    .on_state_opened = on_state_opened,
};
