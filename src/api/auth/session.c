#include "api/auth/session.h"

#include <stdlib.h>
#include <time.h>

#include "api/cache/deadline_lock.h"
#include "api/client_parts.h"
#include "api/http/http.h"
#include "api/http/retry.h"
#include "api/http/url.h"
#include "tfplugin6/text.h"

struct spot_login {
    spot_deadline_lock turn; /* Held through a sign-in, so that others wait for its result. */
    tf_arena *arena;         /* Holds the session's text. */
    spot_session session;
    tf_millis renew_at, expires_at;
    tf_arena *holds_failure;
    spot_result failure; /* Of the last sign-in. Callers get it until failure_lapses_at. */
    tf_millis failure_lapses_at;
    atomic_bool rotated;
};

spot_login *spot_login_new(const spot_settings *settings) {
    spot_login *login = tf_must(calloc(1, sizeof *login));
    spot_deadline_lock_init(&login->turn);
    login->session.refresh_token = settings->token;
    return login;
}

void spot_login_free(spot_login *login) {
    tf_arena_free(login->arena);
    tf_arena_free(login->holds_failure);
    free(login);
}

bool spot_take_rotation_notice(spot_client *client) {
    return atomic_exchange(&client->login->rotated, false);
}

static spot_result request_token(spot_session *session, const spot_api *api) {
    tf_arena *arena = api->arena;
    const spot_settings *settings = &api->client->settings;
    const char *escaped_token = spot_url_escape(arena, session->refresh_token);
    tf_secret_add(escaped_token);
    spot_result result = spot_http_send(
        api, &(spot_http_request){
                 .method = "POST",
                 .url = tf_format(arena, "%s/oauth/token", settings->auth_url),
                 .content_type = "application/x-www-form-urlencoded",
                 .body = tf_format(arena, "grant_type=refresh_token&client_id=%s&refresh_token=%s",
                                   spot_url_escape(arena, settings->client_id), escaped_token)});
    if (result.code == 400 || result.code == 401 || result.code == 403)
        return spot_failure(arena, SPOT_SIGNED_OUT, "sign-in was refused (%s)", result.message);
    result.maybe_acted = false;
    if (result.status == SPOT_CONFLICT) result.status = SPOT_TRANSIENT;
    if (result.status != SPOT_OK) return result;

    session->id_token = tf_text(tf_get(result.body, "id_token"));
    if (!session->id_token)
        return spot_failure(arena, SPOT_TRANSIENT, "the reply from %s has no id_token",
                            settings->auth_url);
    tf_secret_add(session->id_token);
    if (!spot_read_claims(&session->claims, arena, session->id_token))
        return spot_failure(arena, SPOT_SIGNED_OUT, "the sign-in names no organisation");
    return result;
}

/* From the token's own two times where it has both, so that a skewed clock does not matter. */
static tf_millis lifetime_of(const spot_claims *claims) {
    int64_t seconds = claims->expires_at - (claims->issued_at ? claims->issued_at : time(NULL));
    return seconds > 0 ? seconds * TF_SECOND : 5 * TF_MINUTE;
}

static void renew(spot_login *login, const spot_api *caller) {
    spot_api api = spot_scratch(caller);
    spot_session session = {.refresh_token = tf_copy_text(api.arena, login->session.refresh_token)};
    tf_millis began = tf_now();
    spot_result result = request_token(&session, &api);
    login->failure = result;
    if (result.status != SPOT_OK) {
        tf_arena_free(login->holds_failure);
        login->holds_failure = api.arena;
        /* Those who queued behind this try share its result. A refusal stands for much longer, but
         * not for good: it may be a gateway's, in the middle of a long wait. */
        login->failure_lapses_at =
            tf_now() + (result.status == SPOT_SIGNED_OUT ? TF_MINUTE : result.retry_after + 100);
        return;
    }
    const char *replacement = tf_text(tf_get(result.body, "refresh_token"));
    if (!tf_text_is_empty(replacement)) {
        if (!tf_text_equal(replacement, session.refresh_token)) atomic_store(&login->rotated, true);
        session.refresh_token = replacement;
        tf_secret_add(replacement);
    }
    tf_arena_free(login->arena);
    login->arena = api.arena;
    login->session = session;
    tf_millis lifetime = lifetime_of(&session.claims);
    login->expires_at = began + lifetime;
    login->renew_at = login->expires_at - lifetime / 5;
}

spot_result spot_sign_in_once(spot_session *session, const spot_api *api,
                              const char *refused_token) {
    spot_login *login = api->client->login;
    tf_millis arrived = tf_now();
    if (!spot_lock_by_deadline(&login->turn, api)) return spot_lock_timed_out();
    if (refused_token && tf_text_equal(refused_token, login->session.id_token))
        login->renew_at = login->expires_at = 0;
    if (arrived >= login->renew_at && arrived >= login->failure_lapses_at) {
        /* An early renewal is optional, so it may hold the others back only briefly. */
        bool is_early = arrived < login->expires_at;
        spot_api renewer = is_early ? spot_limited(api, 10 * TF_SECOND) : *api;
        renew(login, &renewer);
        if (is_early && login->failure.status != SPOT_OK) {
            tf_millis later = tf_now() + TF_MINUTE;
            login->renew_at = later < login->expires_at ? later : login->expires_at;
        }
    }

    spot_result result = spot_success(&tf_null);
    if (login->failure.status != SPOT_OK && tf_now() >= login->expires_at) {
        result = spot_result_copy(api->arena, login->failure);
    } else {
        *session = login->session;
        session->seconds_left = tf_real_span(login->expires_at - tf_now()) / TF_SECOND;
        const char **texts[] = {&session->id_token, &session->refresh_token,
                                &session->claims.organization_id, &session->claims.namespace,
                                &session->claims.issuer};
        for (size_t i = 0; i < TF_COUNT(texts); i++)
            *texts[i] = tf_copy_text(api->arena, *texts[i]);
    }
    spot_deadline_unlock(&login->turn);
    return result;
}

static spot_result attempt_sign_in(const spot_api *api, void *session) {
    return spot_sign_in_once(session, api, NULL);
}

spot_result spot_sign_in(spot_session *session, const spot_api *api) {
    return spot_retry(api, attempt_sign_in, session);
}
