#include "api/kube/request.h"

#include <string.h>

#include "api/auth/session.h"
#include "api/client_parts.h"
#include "api/http/http.h"
#include "api/http/retry.h"
#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

static bool has_text(const tf_value *body, const char *path, const char *text) {
    return tf_text_equal(tf_text(tf_dig(body, path)), text);
}

/* A 404 page from a proxy or a wrong api_url must never read as "deleted", nor a stray 200 as the
 * object. */
static spot_result verify_reply_object(tf_arena *arena, const spot_request *request,
                                       spot_result result) {
    const tf_value *body = result.body;
    if (result.code == 404 && has_text(body, "reason", "NotFound") &&
        has_text(body, "details.name", request->name))
        result.status = SPOT_NOT_FOUND;
    bool is_object =
        has_text(body, "metadata.name", request->name) && tf_get(body, "spec")->type == TF_MAP;
    if (result.status != SPOT_OK || is_object || strcmp(request->method, "DELETE") == 0)
        return result;
    long code = result.code;
    result = spot_failure(arena, SPOT_TRANSIENT, "%s %s: the reply is not the object %s",
                          request->method, request->path, request->name);
    result.code = code;
    result.maybe_acted = true;
    return result;
}

spot_result spot_send_once(const spot_api *api, const spot_request *request) {
    const spot_cluster *cluster = request->cluster;
    spot_http_request http = {
        .ca_pem = cluster ? cluster->ca_pem : NULL,
        .method = request->method,
        .url = tf_format(api->arena, "%s%s", cluster ? cluster->url : api->client->settings.api_url,
                         request->path),
        .content_type = request->content_type ? request->content_type : "application/json",
        .body = request->body ? tf_json_print(api->arena, request->body) : NULL,
        /* A create that is cancelled in flight would leave an object that nobody knows of. */
        .finish_once_sent = request->name && strcmp(request->method, "POST") == 0};
    if (request->body && !http.body)
        return spot_failure(api->arena, SPOT_FAILED, "a value holds a NUL character");

    /* Counted before and after, so that no list which overlaps a write passes for a later one. */
    bool is_write = request->name && !cluster && strcmp(request->method, "GET") != 0;
    if (is_write) atomic_fetch_add(&api->client->writes, 1);
    spot_result result;
    for (int tries = 0; tries < 2; tries++) {
        spot_session session;
        result = spot_sign_in_once(&session, api, http.bearer);
        if (result.status != SPOT_OK) return result;
        http.bearer = session.id_token;
        result = spot_http_send(api, &http);
        if (result.status != SPOT_SIGNED_OUT) break;
    }
    if (is_write) atomic_fetch_add(&api->client->writes, 1);
    return request->name ? verify_reply_object(api->arena, request, result) : result;
}

static spot_result attempt_send(const spot_api *api, void *request) {
    return spot_send_once(api, request);
}

spot_result spot_send(const spot_api *api, const spot_request *request) {
    return spot_retry(api, attempt_send, (void *)request);
}
