#include "api/kube/writes.h"

#include "api/kube/uuid.h"
#include "api/kube/wait.h"

static const char mark_path[] = "metadata.annotations.terraform-provider-spot/create-id";

typedef struct {
    spot_collection collection;
    const tf_value *object;
    bool has_random_name, maybe_made;
} creation;

static bool is_ours(const creation *work, const tf_value *object) {
    return work->has_random_name ||
           tf_equal(tf_dig(object, mark_path), tf_dig(work->object, mark_path));
}

/* Reads the object after a failed POST. An interrupt does not stop this, since only the answer can
 * bring a new object into state. */
static spot_result read_back(const spot_api *api, const creation *work, tf_millis retry_after) {
    const tf_millis last_chance = 5 * TF_SECOND;
    tf_millis pause = retry_after < SPOT_RETRY_SPAN ? retry_after : SPOT_RETRY_SPAN;
    if (tf_sleep_until(tf_now() + pause < api->deadline ? tf_now() + pause : api->deadline)) {
        spot_result found = spot_get(api, work->collection, spot_name_of(work->object));
        if (found.status == SPOT_OK || found.status == SPOT_NOT_FOUND) return found;
    }
    spot_api reader = spot_limited(api, tf_stopped() ? 6 * last_chance : last_chance);
    reader.ignore_cancel = true;
    return spot_get(&reader, work->collection, spot_name_of(work->object));
}

/* Succeeds with our object, or is SPOT_CONFLICT with another that has its name. */
static spot_result attempt_create(const spot_api *api, void *context) {
    creation *work = context;
    spot_result sent = spot_create_once(api, work->collection, work->object);
    if (sent.status == SPOT_OK) return sent;
    work->maybe_made |= sent.maybe_acted;
    bool never_arrived = !sent.code || sent.code == 429 || sent.status == SPOT_SIGNED_OUT;
    if (never_arrived && !work->maybe_made) return sent;

    /* Even a refusal is checked: the request may have arrived twice, and been taken once. */
    spot_result found = read_back(api, work, sent.retry_after);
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

spot_result spot_create_exactly_once(spot_writer *writer, spot_collection collection,
                                     const tf_value *object, bool has_random_name) {
    tf_arena *arena = writer->api.arena;
    object = tf_with_path(arena, object, mark_path, tf_string(arena, spot_random_uuid(arena)));
    creation work = {collection, object, has_random_name, false};
    spot_refusal_retries retries = {.deadline = writer->api.deadline};
    spot_result result;
    do result = spot_retry(&writer->api, attempt_create, &work);
    while (spot_writer_retries(writer, &retries, result, object));
    result.maybe_acted = work.maybe_made;
    return result;
}

spot_result spot_patch_until_taken(spot_writer *writer, spot_target target, const tf_value *patch) {
    spot_refusal_retries retries = {.deadline = writer->api.deadline};
    spot_result result;
    do result = spot_guarded_patch(&writer->api, target, patch);
    while (spot_writer_retries(writer, &retries, result, patch));
    return result;
}

typedef struct {
    spot_target target;
    tf_millis sent_at;
} deletion;

/* Spot may acknowledge a DELETE and not carry it out, so it is sent again now and then. */
static const char *deletion_progress(const spot_api *api, const tf_value *object, void *context) {
    deletion *work = context;
    if (spot_is_being_deleted(object)) return "was still being deleted";
    if (tf_now() - work->sent_at >= 10 * TF_SECOND) {
        spot_api brief = spot_limited(api, 10 * TF_SECOND);
        spot_guarded_delete(&brief, work->target);
        work->sent_at = tf_now();
    }
    return "showed no sign of being deleted";
}

spot_result spot_delete_and_wait(spot_writer *writer, spot_target target, tf_millis deadline) {
    const spot_api *api = &writer->api;
    spot_refusal_retries retries = {.deadline = deadline};
    spot_result result;
    do result = spot_guarded_delete(api, target);
    while (spot_writer_retries(writer, &retries, result, &tf_null));
    if (result.status == SPOT_OK) {
        spot_watch watch = {target, tf_format(api->arena, "deletion of \"%s\"", target.name),
                            deadline, deletion_progress, .context = &(deletion){target, tf_now()}};
        spot_wait wait = spot_watch_until(api, &tf_null, &watch);
        result = wait.last_poll;
        if (!spot_is_gone(result) && (wait.end == SPOT_WAIT_INTERRUPTED || !wait.lost_sight)) {
            bool was_ignored = tf_is_present(wait.object) && !spot_is_being_deleted(wait.object);
            return was_ignored ? spot_failure(api->arena, SPOT_TRANSIENT,
                                              "Spot acknowledged each DELETE, but carried none out")
                               : spot_success(&tf_true);
        }
    }
    return spot_is_gone(result) ? spot_success(&tf_null) : result;
}
