#include "engine/post.h"

#include "api/kube/refusal.h"
#include "api/kube/uuid.h"
#include "engine/patch.h"
#include "engine/pulumi.h"
#include "engine/record.h"
#include "engine/write.h"

static spot_refusal missing_parent(const spot_op *op, const char *name) {
    const spot_parent *parent = &op->kind->parent;
    /* A parent that this run is replacing can take far longer to come back. */
    bool is_replaced = spot_action_for(op, parent->plural, name) == SPOT_IN_STATE;
    return (spot_refusal){
        .advice = tf_format(op->arena,
                            "The %s \"%s\" does not exist. If this configuration makes it, set %s "
                            "to that resource's id, so that it is made first.",
                            parent->noun, name, parent->attribute),
        .retry_for = is_replaced ? SPOT_UNTIL_TIMEOUT : TF_MINUTE};
}

/* A parent that is being deleted counts as missing. */
static spot_result get_parent(const spot_op *op, const char *name) {
    spot_result result = spot_get(&op->api, spot_parents_of(op), name);
    return result.status == SPOT_OK && spot_is_being_deleted(result.body)
               ? spot_failure(op->arena, SPOT_NOT_FOUND, "the %s is being deleted",
                              op->kind->parent.noun)
               : result;
}

static spot_refusal name_conflict(const spot_op *op, const tf_value *other) {
    if (spot_is_being_deleted(other))
        return (spot_refusal){"The one that has this name is still being deleted. Apply again once "
                              "it is gone, or raise timeouts.create.",
                              SPOT_UNTIL_TIMEOUT, NULL};
    const char *advice =
        tf_format(op->arena, "It was left untouched. %s adopt it:\n\n%s",
                  op->kind->name_argument ? "Choose another name, or"
                                          : "Another run has just made it. To manage it here,",
                  spot_import_commands(op));
    if (op->kind->name_argument)
        advice =
            tf_format(op->arena, "%s\n\nA replacement that keeps its name must delete first: %s.",
                      advice, spot_how_to_delete_first(op));
    return (spot_refusal){advice, SPOT_GRACE, NULL};
}

static spot_refusal explain_failure(void *context, spot_result result, const tf_value *object) {
    spot_op *op = context;
    if (result.status == SPOT_CONFLICT) return name_conflict(op, result.body);
    if (result.status == SPOT_CANCELLED || result.status == SPOT_SIGNED_OUT || !result.code)
        return (spot_refusal){0};
    const char *parent =
        result.status == SPOT_TRANSIENT ? NULL : spot_parent_name(op->kind, object);
    if (parent && get_parent(op, parent).status == SPOT_NOT_FOUND)
        return missing_parent(op, parent);
    spot_refusal refusal = spot_writer_for(op).explain(op, result, object);
    if (parent && !refusal.retry_for) refusal.retry_for = SPOT_ONCE_MORE;
    return refusal;
}

static bool inherit_defaults(const tf_value **planned, spot_op *op) {
    spot_refusal_retries retries = {.deadline = op->deadline};
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!each->inherit || tf_is_present(tf_get(*planned, each->name))) continue;
        const char *name = tf_text(tf_get(*planned, op->kind->parent.attribute));
        spot_result parent;
        do parent = get_parent(op, name);
        while (parent.status == SPOT_NOT_FOUND &&
               spot_retry_refusal(&retries, missing_parent(op, name)));
        if (parent.status != SPOT_OK)
            return spot_fail_to(
                op, "create", parent,
                parent.status == SPOT_NOT_FOUND ? missing_parent(op, name).advice : NULL);
        *planned = tf_with(op->arena, *planned, each->name,
                           tf_string(op->arena, tf_text(tf_dig(parent.body, each->inherit))));
    }
    return true;
}

static const tf_value *object_to_send(spot_op *op, const tf_value *planned,
                                      const tf_value *extras) {
    const spot_parent *parent = &op->kind->parent;
    const tf_value *object = spot_new_object(op, planned);
    for (size_t i = 0; i < extras->count; i++)
        object = tf_with_path(op->arena, object, extras->items[i].key, extras->items[i].value);
    if (parent->label)
        object =
            tf_with_path(op->arena, object, "metadata.labels",
                         TF_MAP_OF(op->arena, {parent->label, tf_get(planned, parent->attribute)}));
    FOR_EACH_HOOK (feature, op->kind, complete_object)
        object = feature->complete_object(op, object);
    return object;
}

const tf_value *spot_post(spot_op *op, const tf_value *planned, const tf_value *extras) {
    bool has_random_name = !op->name;
    if (has_random_name) op->name = spot_random_uuid(op->arena);
    /* From now on, other calls of this run must not take it for a stranger's. */
    spot_set_action(op, op->name, SPOT_CREATED);
    if (!inherit_defaults(&planned, op)) return NULL;
    spot_writer writer = {.api = op->api, .explain = explain_failure, .context = op};
    spot_result result = spot_create_exactly_once(
        &writer, spot_collection_of(op), object_to_send(op, planned, extras), has_random_name);
    if (result.status == SPOT_OK) {
        op->uid = spot_uid_of(result.body);
        op->written_at = tf_now();
        spot_note_made(op);
        return result.body;
    }
    spot_note_failed_successor(op, writer.refusal.obstacle, true);
    spot_fail_to(op, "create", result, writer.refusal.advice);
    if (result.status == SPOT_CONFLICT && op->kind->explain_name_conflict)
        op->kind->explain_name_conflict(op);
    if (result.maybe_acted)
        tf_add_to_error(
            op->call,
            tf_format(op->arena,
                      "The %s may exist and be billed, though it is not in state. Before you apply "
                      "again, try to adopt it; the import fails if it does not exist:\n\n%s",
                      spot_subject(op), spot_import_commands(op)));
    return NULL;
}

void spot_explain_unready_object(spot_op *op) {
    tf_add_to_error(op->call, tf_format(op->arena, "The %s was made, and is billed. %s",
                                        spot_subject(op), spot_what_follows_a_failed_create(op)));
}
