/* The Kubernetes verbs. There is no PUT, and no URL is built from an empty or unchecked name:
 * a DELETE on a collection would remove every object in it. */
#pragma once

#include "api/kube/request.h"

#define SPOT_API_VERSION "ngpc.rxt.io/v1"
#define SPOT_PAGE_SIZE 500

typedef struct {
    const char *plural;
    const char *namespace;       /* NULL for the catalogue, and for all of a cluster. */
    const spot_cluster *cluster; /* If set, a collection of that cluster, such as its nodes. */
    const char *api_version;     /* In a cluster, such as "apps/v1". NULL for the core group. */
    const char *selector;        /* For a list: a query parameter, already escaped. May be NULL. */
} spot_collection;

spot_result spot_get(const spot_api *api, spot_collection collection, const char *name);
/* Makes a success SPOT_NAME_REUSED if it is not the object with `uid`, which may be NULL. */
spot_result spot_check_uid(spot_result result, const char *uid);
spot_result spot_patch(const spot_api *api, spot_collection collection, const char *name,
                       const tf_value *merge_patch);
/* These two do not retry: after a lost reply, the caller must look at what is there. */
spot_result spot_create_once(const spot_api *api, spot_collection collection,
                             const tf_value *object);
/* `body` is a merge patch, DeleteOptions or NULL. */
spot_result spot_write_once(const spot_api *api, spot_collection collection, const char *method,
                            const char *name, const tf_value *body);

typedef struct {
    const char *next;  /* NULL before the first page, and after the last. */
    int64_t remaining; /* Objects after this page, or 0 if the server does not say. */
} spot_page;

/* The body is a list of objects, each with a name. `page` moves on; the arena owns its text. */
spot_result spot_list_page(spot_page *page, const spot_api *api, spot_collection collection);
/* Every page, starting again if a page's token expires. */
spot_result spot_list(const spot_api *api, spot_collection collection);

/* Shows each object to `visit`, and keeps none: it lasts only for that call. */
spot_result spot_list_each(const spot_api *api, spot_collection collection,
                           void (*visit)(const tf_value *object, void *context), void *context);

/* Each is NULL if the object has none. */
const char *spot_name_of(const tf_value *object);
const char *spot_uid_of(const tf_value *object);
const char *spot_annotation_of(const tf_value *object, const char *key);
const char *spot_label_of(const tf_value *object, const char *key);
/* In RFC 3339: the last write to its spec that the server has recorded, or else its creation. */
const char *spot_spec_written_at(const tf_value *object);
bool spot_is_being_deleted(const tf_value *object);
/* The host of a cloudspace's Kubernetes API, or NULL until its control plane is up. */
const char *spot_endpoint_of(const tf_value *cloudspace);
/* The whole number at a dotted path, or 0. */
int64_t spot_count_at(const tf_value *object, const char *path);
