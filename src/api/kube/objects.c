#include "api/kube/objects.h"

#include <string.h>

#include "api/http/retry.h"
#include "api/http/url.h"
#include "tfplugin6/text.h"

/* Pods and nodes are several times as large as Spot's objects. */
enum { MOST_PAGES = 2000, MOST_RESTARTS = 4, CLUSTER_PAGE_SIZE = 250 };

static const char merge_patch_type[] = "application/merge-patch+json";

const char *spot_name_of(const tf_value *object) {
    return tf_text(tf_dig(object, "metadata.name"));
}

const char *spot_uid_of(const tf_value *object) { return tf_text(tf_dig(object, "metadata.uid")); }

const char *spot_annotation_of(const tf_value *object, const char *key) {
    return tf_text(tf_get(tf_dig(object, "metadata.annotations"), key));
}

const char *spot_label_of(const tf_value *object, const char *key) {
    return tf_text(tf_get(tf_dig(object, "metadata.labels"), key));
}

bool spot_is_being_deleted(const tf_value *object) {
    return !tf_is_empty(tf_dig(object, "metadata.deletionTimestamp")) ||
           tf_text_equal(tf_text(tf_dig(object, "status.phase")), "Deleting");
}

const char *spot_endpoint_of(const tf_value *cloudspace) {
    const char *endpoint = tf_text(tf_dig(cloudspace, "status.APIServerEndpoint"));
    return tf_text_is_empty(endpoint) ? NULL : endpoint;
}

int64_t spot_count_at(const tf_value *object, const char *path) {
    int64_t count = 0;
    tf_as_integer(&count, tf_dig(object, path));
    return count;
}

static const char *path_of(tf_arena *arena, spot_collection collection) {
    const char *version = collection.cluster ? collection.api_version : SPOT_API_VERSION;
    const char *root = version ? tf_format(arena, "/apis/%s", version) : "/api/v1";
    return collection.namespace ? tf_format(arena, "%s/namespaces/%s/%s", root,
                                            collection.namespace, collection.plural)
                                : tf_format(arena, "%s/%s", root, collection.plural);
}

static spot_result send_for_object(const spot_api *api, spot_collection collection,
                                   spot_request request) {
    if (!spot_is_name(request.name))
        return spot_failure(api->arena, SPOT_FAILED, "\"%s\" is not a valid name",
                            request.name ? request.name : "");
    request.cluster = collection.cluster;
    request.path = path_of(api->arena, collection);
    if (!tf_text_equal(request.method, "POST"))
        request.path = tf_format(api->arena, "%s/%s", request.path, request.name);
    return spot_send_once(api, &request);
}

typedef struct {
    spot_collection collection;
    spot_request request;
} idempotent_request;

static spot_result attempt_idempotent(const spot_api *api, void *context) {
    const idempotent_request *work = context;
    spot_result result = send_for_object(api, work->collection, work->request);
    /* A merge patch names no version, so a conflict is only the server losing a race. */
    if (result.status == SPOT_CONFLICT) result.status = SPOT_TRANSIENT;
    return result;
}

spot_result spot_get(const spot_api *api, spot_collection collection, const char *name) {
    return spot_retry(api, attempt_idempotent,
                      &(idempotent_request){collection, {.method = "GET", .name = name}});
}

spot_result spot_check_uid(spot_result result, const char *uid) {
    const char *found = spot_uid_of(result.body);
    if (result.status != SPOT_OK || !uid || !found || tf_text_equal(uid, found)) return result;
    result.status = SPOT_NAME_REUSED;
    result.message = "it was deleted, and another object now has its name";
    return result;
}

spot_result spot_patch(const spot_api *api, spot_collection collection, const char *name,
                       const tf_value *merge_patch) {
    spot_request request = {
        .method = "PATCH", .name = name, .content_type = merge_patch_type, .body = merge_patch};
    return spot_retry(api, attempt_idempotent, &(idempotent_request){collection, request});
}

spot_result spot_create_once(const spot_api *api, spot_collection collection,
                             const tf_value *object) {
    return send_for_object(
        api, collection,
        (spot_request){.method = "POST", .name = spot_name_of(object), .body = object});
}

spot_result spot_write_once(const spot_api *api, spot_collection collection, const char *method,
                            const char *name, const tf_value *body) {
    const char *type = tf_text_equal(method, "PATCH") ? merge_patch_type : NULL;
    spot_request request = {.method = method, .name = name, .content_type = type, .body = body};
    return attempt_idempotent(api, &(idempotent_request){collection, request});
}

static bool is_list_of_objects(const tf_value *body) {
    const tf_value *items = tf_get(body, "items");
    for (size_t i = 0; i < items->count; i++) {
        const tf_value *item = items->items[i].value;
        if (!spot_name_of(item) || tf_get(item, "spec")->type != TF_MAP) return false;
    }
    /* Go writes an empty list as null. */
    return items->type == TF_LIST ||
           (tf_is_null(items) && tf_get(body, "metadata")->type == TF_MAP);
}

static spot_result attempt_page(const spot_api *api, void *context) {
    const spot_request *request = context;
    spot_result result = spot_send_once(api, request);
    if (result.status == SPOT_OK && !is_list_of_objects(result.body))
        return spot_failure(api->arena, SPOT_TRANSIENT,
                            "GET %s: the reply is not a list of objects", request->path);
    if (result.status == SPOT_CONFLICT) result.status = SPOT_TRANSIENT;
    return result;
}

static const char spec_time[] = "specWrittenAt";

const char *spot_spec_written_at(const tf_value *object) {
    const tf_value *metadata = tf_get(object, "metadata"),
                   *writes = tf_get(metadata, "managedFields");
    const char *latest = tf_text(tf_get(metadata, spec_time));
    if (!latest) latest = tf_text(tf_get(metadata, "creationTimestamp"));
    for (size_t i = 0; i < writes->count; i++) {
        const char *time = tf_text(tf_get(writes->items[i].value, "time"));
        if (time && !tf_is_null(tf_dig(writes->items[i].value, "fieldsV1.f:spec")) &&
            (!latest || strcmp(time, latest) > 0))
            latest = time;
    }
    return latest;
}

/* They are half of each object, and only their latest time is read. */
static const tf_value *without_managed_fields(tf_arena *arena, const tf_value *object) {
    const tf_value *metadata = tf_with(arena, tf_get(object, "metadata"), spec_time,
                                       tf_string(arena, spot_spec_written_at(object)));
    return tf_with(arena, object, "metadata", tf_with(arena, metadata, "managedFields", &tf_null));
}

spot_result spot_list_page(spot_page *page, const spot_api *api, spot_collection collection) {
    char *path = tf_format(api->arena, "%s?limit=%d%s%s", path_of(api->arena, collection),
                           collection.cluster ? CLUSTER_PAGE_SIZE : SPOT_PAGE_SIZE,
                           page->next ? "&continue=" : "",
                           page->next ? spot_url_escape(api->arena, page->next) : "");
    if (collection.selector) path = tf_format(api->arena, "%s&%s", path, collection.selector);
    spot_request request = {.method = "GET", .cluster = collection.cluster, .path = path};
    spot_result result = spot_retry(api, attempt_page, &request);
    if (result.status != SPOT_OK) return result;
    const char *next = tf_text(tf_dig(result.body, "metadata.continue"));
    if (next && tf_text_equal(next, page->next))
        return spot_failure(api->arena, SPOT_FAILED, "GET %s: the list never ends", path);
    *page = (spot_page){.next = tf_text_is_empty(next) ? NULL : next};
    tf_as_integer(&page->remaining, tf_dig(result.body, "metadata.remainingItemCount"));

    const tf_value *items = tf_get(result.body, "items");
    tf_builder objects = {.arena = api->arena};
    for (size_t i = 0; i < items->count; i++)
        tf_push(&objects, without_managed_fields(api->arena, items->items[i].value));
    return spot_success(tf_build(&objects, TF_LIST));
}

spot_result spot_list_each(const spot_api *api, spot_collection collection,
                           void (*visit)(const tf_value *object, void *context), void *context) {
    spot_page page = {0};
    for (int pages = 0; pages < MOST_PAGES; pages++) {
        spot_api scratch = spot_scratch(api);
        spot_result result = spot_list_page(&page, &scratch, collection);
        for (size_t i = 0; result.status == SPOT_OK && i < result.body->count; i++)
            visit(result.body->items[i].value, context);
        result.body = &tf_null;
        result = spot_result_copy(api->arena, result);
        page.next = tf_copy_text(api->arena, page.next);
        tf_arena_free(scratch.arena);
        if (result.status != SPOT_OK || !page.next) return result;
    }
    return spot_failure(api->arena, SPOT_FAILED, "the list of %s is over the limit of %d pages",
                        collection.plural, MOST_PAGES);
}

static void keep(const tf_value *object, void *context) {
    tf_builder *objects = context;
    tf_push(objects, tf_clone(objects->arena, object));
}

static spot_result list_from_start(const spot_api *api, spot_collection collection) {
    tf_builder objects = {.arena = api->arena};
    spot_result result = spot_list_each(api, collection, keep, &objects);
    return result.status == SPOT_OK ? spot_success(tf_build(&objects, TF_LIST)) : result;
}

spot_result spot_list(const spot_api *api, spot_collection collection) {
    const long token_expired = 410;
    spot_result result = list_from_start(api, collection);
    for (int restarts = 0; result.code == token_expired && restarts < MOST_RESTARTS; restarts++)
        result = list_from_start(api, collection);
    return result;
}
