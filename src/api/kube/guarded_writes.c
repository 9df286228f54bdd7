#include "api/kube/guarded_writes.h"

#include "api/client_parts.h"
#include "api/http/retry.h"

#define VERIFIED_FOR (2 * TF_SECOND)

typedef struct {
    spot_target target;
    const tf_value *patch; /* NULL for a delete. */
    bool maybe_acted;
} guarded_write;

static bool has_patch(const tf_value *object, const tf_value *patch) {
    if (patch->type != TF_MAP) return tf_equal(object, patch);
    for (size_t i = 0; i < patch->count; i++)
        if (!has_patch(tf_get(object, patch->items[i].key), patch->items[i].value)) return false;
    return true;
}

static spot_result read_target(const spot_api *api, const spot_target *target) {
    return spot_check_uid(spot_get(api, target->collection, target->name), target->uid);
}

static spot_result send_write(const spot_api *api, const guarded_write *write, bool with_uid) {
    tf_arena *arena = api->arena;
    const tf_value *uid = tf_string(arena, write->target.uid), *body = write->patch;
    if (with_uid && write->patch)
        body = tf_with_path(arena, body, "metadata.uid", uid);
    else if (with_uid)
        body = TF_MAP_OF(arena, {"apiVersion", tf_string(arena, "v1")},
                         {"kind", tf_string(arena, "DeleteOptions")},
                         {"preconditions", TF_MAP_OF(arena, {"uid", uid})});
    return spot_write_once(api, write->target.collection, write->patch ? "PATCH" : "DELETE",
                           write->target.name, body);
}

static bool may_be_about_the_uid(spot_result result) {
    const long too_large = 413, unsupported_type = 415, not_implemented = 501;
    return spot_is_refusal(result) || result.code == too_large || result.code == unsupported_type ||
           result.code == not_implemented;
}

static spot_result send_guarded(const spot_api *api, const guarded_write *write) {
    atomic_bool *refuses_uid = &api->client->refuses_preconditions;
    bool with_uid = write->target.uid && !atomic_load(refuses_uid);
    spot_result result = send_write(api, write, with_uid);
    if (!with_uid || !may_be_about_the_uid(result)) return result;

    /* Either the precondition failed, or Spot takes none, or it refuses the write itself. */
    result = read_target(api, &write->target);
    if (result.status != SPOT_OK) return result;
    result = send_write(api, write, false);
    if (result.status == SPOT_OK) atomic_store(refuses_uid, true);
    return result;
}

static spot_result attempt_write(const spot_api *api, void *context) {
    guarded_write *write = context;
    bool verified =
        write->target.verified_at && tf_now() - write->target.verified_at < VERIFIED_FOR;
    write->target.verified_at = 0;
    if (!verified) {
        spot_result found = read_target(api, &write->target);
        if (found.status != SPOT_OK) return found;
        bool is_done =
            write->patch ? has_patch(found.body, write->patch) : spot_is_being_deleted(found.body);
        if (write->maybe_acted && is_done) return found;
    }
    spot_result result = send_guarded(api, write);
    write->maybe_acted |= result.maybe_acted;
    bool acknowledged = result.code / 100 == 2;
    return acknowledged && result.status != SPOT_OK ? read_target(api, &write->target) : result;
}

spot_result spot_guarded_patch(const spot_api *api, spot_target target,
                               const tf_value *merge_patch) {
    return spot_retry(api, attempt_write, &(guarded_write){.target = target, .patch = merge_patch});
}

spot_result spot_guarded_delete(const spot_api *api, spot_target target) {
    return spot_retry(api, attempt_write, &(guarded_write){.target = target});
}
