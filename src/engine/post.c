#include "engine/post.h"

#include "engine/names.h"
#include "engine/patch.h"
#include "engine/planned_action.h"
#include "engine/pulumi.h"
#include "engine/refusal.h"

static const char mark_path[] = "metadata.annotations.terraform-provider-spot/create-id";

typedef struct {
    spot_op *op;
    const tf_value *planned, *mark, *object;
    spot_refusal_retries retries;
    bool maybe_made, has_random_name;
} creation;

static const tf_value *object_to_send(const creation *work) {
    spot_op *op = work->op;
    const spot_parent *parent = &op->kind->parent;
    const tf_value *object =
        tf_with_path(op->arena, spot_new_object(op, work->planned), mark_path, work->mark);
    if (parent->label)
        object = tf_with_path(
            op->arena, object, "metadata.labels",
            TF_MAP_OF(op->arena, {parent->label, tf_get(work->planned, parent->attribute)}));
    FOR_EACH_HOOK (feature, op->kind, complete_object)
        object = feature->complete_object(op, object);
    return object;
}

static bool is_ours(const creation *work, const tf_value *object) {
    return work->has_random_name || tf_equal(tf_dig(object, mark_path), work->mark);
}

/* Reads the object after a failed POST. An interrupt does not stop this, since only the answer can
 * bring a new object into state. */
static spot_result read_back(const spot_api *api, const spot_op *op, tf_millis retry_after) {
    const tf_millis last_chance = 5 * TF_SECOND;
    tf_millis pause = retry_after < SPOT_RETRY_SPAN ? retry_after : SPOT_RETRY_SPAN;
    if (tf_sleep_until(tf_now() + pause < op->deadline ? tf_now() + pause : op->deadline)) {
        spot_result found = spot_get(api, spot_collection_of(op), op->name);
        if (found.status == SPOT_OK || found.status == SPOT_NOT_FOUND) return found;
    }
    spot_api reader = spot_limited(api, tf_stopped() ? 6 * last_chance : last_chance);
    reader.ignore_cancel = true;
    return spot_get(&reader, spot_collection_of(op), op->name);
}

/* Succeeds with our object, or is SPOT_CONFLICT with another that has its name. */
static spot_result attempt_create(const spot_api *api, void *context) {
    creation *work = context;
    spot_result sent = spot_create_once(api, spot_collection_of(work->op), work->object);
    if (sent.status == SPOT_OK) return sent;
    work->maybe_made |= sent.maybe_acted;
    bool never_arrived = !sent.code || sent.code == 429 || sent.status == SPOT_SIGNED_OUT;
    if (never_arrived && !work->maybe_made) return sent;

    /* Even a refusal is checked: the request may have arrived twice, and been taken once. */
    spot_result found = read_back(api, work->op, sent.retry_after);
    sent.retry_after = 0;
    if (found.status == SPOT_OK && is_ours(work, found.body)) return found;
    if (found.status == SPOT_OK) {
        work->maybe_made = false;
        return (spot_result){
            .status = SPOT_CONFLICT, .message = "it already exists", .body = found.body};
    }
    if (sent.status == SPOT_CONFLICT) {
        /* Whatever had the name is gone again, or cannot be read, so try once more. */
        work->maybe_made |= found.status != SPOT_NOT_FOUND;
        sent.status = SPOT_TRANSIENT;
    }
    return sent;
}

static spot_refusal missing_parent(const creation *work) {
    const spot_parent *parent = &work->op->kind->parent;
    spot_planned_action action = spot_action_for(work->op, parent->plural,
                                                 tf_text(tf_get(work->planned, parent->attribute)));
    /* A parent that this run is replacing can take far longer to come back. */
    tf_millis retry_for = action == SPOT_IN_STATE ? SPOT_UNTIL_TIMEOUT : TF_MINUTE;
    return (spot_refusal){
        tf_format(work->op->arena,
                  "The %s \"%s\" does not exist. If this configuration makes it, set %s to that "
                  "resource's id, so that it is made first.",
                  parent->noun, tf_get(work->planned, parent->attribute)->text, parent->attribute),
        retry_for, NULL};
}

/* A parent that is being deleted counts as missing. */
static spot_result get_parent(const creation *work) {
    const spot_op *op = work->op;
    const spot_parent *parent = &op->kind->parent;
    spot_result result =
        spot_get(&op->api, spot_parents_of(op), tf_text(tf_get(work->planned, parent->attribute)));
    return result.status == SPOT_OK && spot_is_being_deleted(result.body)
               ? spot_failure(op->arena, SPOT_NOT_FOUND, "the %s is being deleted", parent->noun)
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

static spot_refusal explain_failure(creation *work, spot_result result) {
    spot_op *op = work->op;
    if (result.status == SPOT_CONFLICT) return name_conflict(op, result.body);
    if (result.status == SPOT_CANCELLED || result.status == SPOT_SIGNED_OUT || !result.code)
        return (spot_refusal){0};
    bool has_parent = op->kind->parent.attribute && result.status != SPOT_TRANSIENT;
    if (has_parent && get_parent(work).status == SPOT_NOT_FOUND) return missing_parent(work);
    spot_refusal refusal = spot_explain(op, result, work->object);
    if (has_parent && !refusal.retry_for) refusal.retry_for = SPOT_ONCE_MORE;
    return refusal;
}

static bool inherit_defaults(creation *work) {
    spot_op *op = work->op;
    for (const spot_field *each = op->kind->fields; each->name; each++) {
        if (!each->inherit || tf_is_present(tf_get(work->planned, each->name))) continue;
        spot_result parent = get_parent(work);
        while (parent.status == SPOT_NOT_FOUND &&
               spot_retry_refusal(&work->retries, missing_parent(work)))
            parent = get_parent(work);
        if (parent.status != SPOT_OK)
            return spot_fail_to(
                op, "create", parent,
                parent.status == SPOT_NOT_FOUND ? missing_parent(work).advice : NULL);
        work->planned = tf_with(op->arena, work->planned, each->name,
                                tf_string(op->arena, tf_text(tf_dig(parent.body, each->inherit))));
    }
    return true;
}

/* Returns the object, or NULL after reporting why not. */
static const tf_value *send_until_made(creation *work) {
    spot_op *op = work->op;
    spot_result result;
    spot_refusal refusal;
    do {
        result = spot_retry(&op->api, attempt_create, work);
        if (result.status == SPOT_OK) return result.body;
        refusal = explain_failure(work, result);
    } while (spot_retry_refusal(&work->retries, refusal));

    spot_note_failed_successor(op, refusal.obstacle, true);
    spot_fail_to(op, "create", result, refusal.advice);
    FOR_EACH_HOOK (feature, op->kind, explain_name_conflict) {
        const char *more =
            result.status == SPOT_CONFLICT ? feature->explain_name_conflict(op) : NULL;
        if (more) tf_add_to_error(op->call, more);
    }
    if (work->maybe_made)
        tf_add_to_error(
            op->call,
            tf_format(op->arena,
                      "The %s may exist and be billed, though it is not in state. Before you apply "
                      "again, try to adopt it; the import fails if it does not exist:\n\n%s",
                      spot_subject(op), spot_import_commands(op)));
    return NULL;
}

const tf_value *spot_post(spot_op *op, const tf_value *planned) {
    creation work = {.op = op,
                     .planned = planned,
                     .mark = tf_string(op->arena, spot_random_uuid(op->arena)),
                     .retries.deadline = op->deadline,
                     .has_random_name = !op->name};
    if (!op->name) op->name = spot_random_uuid(op->arena);
    /* From now on, other calls of this run must not take it for a stranger's. */
    spot_set_action(op, op->name, SPOT_CREATED);
    if (!inherit_defaults(&work)) return NULL;
    work.object = object_to_send(&work);
    return send_until_made(&work);
}
