#include "api/spot/catalogue.h"

#include <stdlib.h>
#include <string.h>

#include "api/cache/fetch_cache.h"
#include "api/client_parts.h"
#include "api/http/http.h"
#include "api/http/retry.h"
#include "api/kube/objects.h"
#include "api/kube/request.h"
#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

static spot_result fetch_list(const spot_api *api, const void *plural) {
    return spot_list(api, (spot_collection){.plural = plural});
}

spot_result spot_regions(const spot_api *api) {
    return spot_fetch_once(api, "list", "regions", fetch_list, "regions");
}

spot_result spot_server_classes(const spot_api *api) {
    return spot_fetch_once(api, "list", "serverclasses", fetch_list, "serverclasses");
}

const tf_value *spot_find_named(const tf_value *objects, const char *name) {
    for (size_t i = 0; i < objects->count; i++)
        if (tf_text_equal(spot_name_of(objects->items[i].value), name))
            return objects->items[i].value;
    return &tf_null;
}

static spot_result attempt_matrix(const spot_api *api, void *path) {
    spot_result result = spot_send_once(api, &(spot_request){.method = "GET", .path = path});
    if (result.status != SPOT_OK) return result;
    const char *text = tf_text(tf_dig(result.body, "data.version-matrix")), *problem;
    const tf_value *matrix = text ? tf_json_parse(&problem, api->arena, text, strlen(text)) : NULL;
    if (matrix && matrix->type == TF_MAP && matrix->count) return spot_success(matrix);
    return spot_failure(api->arena, SPOT_TRANSIENT, "the version matrix holds no versions");
}

static spot_result fetch_matrix(const spot_api *api, const void *path) {
    return spot_retry(api, attempt_matrix, (void *)path);
}

spot_result spot_version_matrix(const spot_api *api) {
    return spot_fetch_once(api, "matrix", "", fetch_matrix,
                           "/api/v1/namespaces/default/configmaps/cloudspace-version-matrix");
}

int spot_version_compare(const char *a, const char *b) {
    a += *a == 'v';
    b += *b == 'v';
    for (int part = 0; part < 3; part++) {
        char *a_rest, *b_rest;
        long a_number = strtol(a, &a_rest, 10), b_number = strtol(b, &b_rest, 10);
        if (a_number != b_number) return a_number < b_number ? -1 : 1;
        a = a_rest + (*a_rest == '.');
        b = b_rest + (*b_rest == '.');
    }
    return 0;
}

static int by_version(const void *a, const void *b) {
    return spot_version_compare(((const tf_item *)a)->value->text,
                                ((const tf_item *)b)->value->text);
}

const tf_value *spot_versions_in(tf_arena *arena, const tf_value *matrix) {
    tf_builder versions = {.arena = arena};
    /* The newest version may be only a target. */
    for (size_t i = 0; i < matrix->count; i++) {
        const tf_value *targets = matrix->items[i].value;
        tf_push(&versions, tf_string(arena, matrix->items[i].key));
        for (size_t j = 0; j < targets->count; j++)
            if (tf_text(targets->items[j].value)) tf_push(&versions, targets->items[j].value);
    }
    if (versions.count) qsort(versions.items, versions.count, sizeof(tf_item), by_version);
    tf_builder distinct = {.arena = arena};
    for (size_t i = 0; i < versions.count; i++)
        if (!i || !tf_equal(versions.items[i].value, versions.items[i - 1].value))
            tf_push(&distinct, versions.items[i].value);
    return tf_build(&distinct, TF_LIST);
}

const char *spot_upgrade_path(tf_arena *arena, const tf_value *matrix, const char *from,
                              const char *to) {
    /* Breadth first. Each item is a version, and the path to it. */
    tf_builder reached = {.arena = arena};
    tf_put(&reached, from, tf_string(arena, from));
    for (size_t i = 0; i < reached.count; i++) {
        tf_item step = reached.items[i];
        if (tf_text_equal(step.key, to)) return step.value->text;
        const tf_value *targets = tf_get(matrix, step.key);
        for (size_t j = 0; j < targets->count; j++) {
            const char *next = tf_text(targets->items[j].value);
            size_t seen = 0;
            while (seen < reached.count && !tf_text_equal(reached.items[seen].key, next)) seen++;
            if (next && seen == reached.count)
                tf_put(&reached, next,
                       tf_string(arena, tf_format(arena, "%s -> %s", step.value->text, next)));
        }
    }
    return NULL;
}

static spot_result attempt_public(const spot_api *api, void *url) {
    spot_result result = spot_http_send(api, &(spot_http_request){.method = "GET", .url = url});
    if (result.status == SPOT_OK && result.body->type != TF_MAP)
        return spot_failure(api->arena, SPOT_TRANSIENT, "GET %s: the reply is not an object",
                            (const char *)url);
    return result;
}

spot_result spot_fetch_public(const spot_api *api, const void *path) {
    const char *host = api->client->settings.prices_url;
    return spot_retry(api, attempt_public, tf_format(api->arena, "%s%s", host, (const char *)path));
}

spot_result spot_price_percentiles(const spot_api *api) {
    return spot_fetch_once(api, "percentiles", "", spot_fetch_public, "/percentiles.json");
}

spot_result spot_comparable_prices(const spot_api *api) {
    return spot_fetch_once(api, "comparables", "", spot_fetch_public, "/comparable_prices.json");
}

bool spot_class_has_gpus(const tf_value *server_class) {
    const tf_value *gpus = tf_dig(server_class, "spec.resources.gpu");
    return tf_text_equal(tf_text(tf_dig(server_class, "spec.category")), "GPU") ||
           (!tf_is_empty(gpus) && !tf_text_equal(gpus->text, "0"));
}
