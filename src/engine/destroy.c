#include "lifecycle.h"
#include "retry.h"
#include "tfplugin6/text.h"
#include "wait.h"

/* A name that users choose can be taken again at once, so the object is known by its uid. */
typedef struct {
    spot_op *op;
    const char *uid;
} deletion;

static const char *uid_of(const tf_value *object) {
    return tf_text(tf_dig(object, "metadata.uid"));
}

static bool is_another_object(const tf_value *object, const void *uid) {
    return uid && !tf_text_equal(uid_of(object), uid);
}

static const char *deletion_progress(spot_op *op, const tf_value *object, const void *uid) {
    (void)op;
    return is_another_object(object, uid) ? NULL : "is still being deleted";
}

static spot_result attempt_delete(const spot_api *api, void *context) {
    deletion *work = context;
    spot_op *op = work->op;
    if (op->kind->name_argument) {
        spot_result found = spot_get(api, spot_collection_of(op), op->name);
        if (found.status != SPOT_OK) return found;
        if (is_another_object(found.body, work->uid))
            return spot_failure(api->arena, SPOT_NOT_FOUND, "another object has its name");
        work->uid = tf_copy_text(op->arena, uid_of(found.body));
    }
    return spot_delete_once(api, spot_collection_of(op), op->name);
}

bool spot_destroy(const tf_value **state, tf_call *call) {
    spot_op op = spot_op_for(call, *state);
    tf_millis deadline = spot_deadline(*state, "delete", SPOT_DEFAULT_TIMEOUT);
    if (!spot_connect(&op, *state)) return false;
    FOR_EACH_HOOK (feature, op.kind, before_delete) {
        if (!feature->before_delete(&op, *state)) return false;
    }

    deletion work = {.op = &op};
    spot_result result = spot_retry(&op.api, attempt_delete, &work);
    if (result.status == SPOT_OK) {
        spot_wait wait = spot_wait_until(&op, &tf_null, deadline, deletion_progress, work.uid);
        if (wait.end == SPOT_WAIT_TIMED_OUT || wait.end == SPOT_WAIT_INTERRUPTED)
            return tf_error(call, NULL, "Deletion has not finished",
                            "Spot is still deleting the %s, and %s. It stays in state until it is "
                            "gone: run again to wait for that.",
                            spot_subject(&op),
                            wait.end == SPOT_WAIT_TIMED_OUT ? "timeouts.delete ran out"
                                                            : "the run was interrupted");
        result = wait.last_poll;
    }
    if (result.status != SPOT_OK && result.status != SPOT_NOT_FOUND)
        return spot_fail_to(&op, "delete", result, NULL);
    *state = &tf_null;
    return true;
}
