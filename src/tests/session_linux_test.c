/* The session, with the linker's --wrap putting a scripted host and clock behind it. */
#include "api/auth/session.h"

#include "api/client.h"
#include "api/http/http.h"
#include "api/http/reply.h"
#include "support.h"

typedef struct {
    tf_millis at;
    bool refuses_token; /* The API has turned the current ID token away. */
    long login_answers; /* The HTTP code, or 0 if the login host must not be asked. */
    spot_status status;
    int token; /* Which sign-in's token comes back, from 1. */
} step;

static const step *now;
static int sign_ins, asked;
static const char *last_form;

static const char *token_of(tf_arena *owner, int number) {
    const char *claims = "{\"org_id\":\"org_A\",\"iat\":1000,\"exp\":4600}";
    const char *payload = tf_base64_encode(owner, claims, strlen(claims));
    return tf_format(owner, "e30.%s.%d", payload, number);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker fixes the
// names.
tf_millis __wrap_tf_now(void) { return 1 + now->at; }

spot_result __wrap_spot_http_send(const spot_api *api, const spot_http_request *request) {
    asked++;
    last_form = tf_copy_text(arena, request->body);
    sign_ins += now->login_answers == 200;
    const char *body =
        tf_format(api->arena, "{\"id_token\":\"%s\",\"refresh_token\":\"refresh-%d\"}",
                  token_of(api->arena, sign_ins), sign_ins);
    return spot_read_reply(api->arena, now->login_answers, body, strlen(body));
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void run_steps(const step *steps, size_t count) {
    spot_settings settings = {.token = "refresh-0", .auth_url = "https://a", .client_id = "c"};
    spot_api api = {.client = spot_client_new(&settings), .arena = arena};
    sign_ins = 0;
    for (size_t i = 0; i < count; i++) {
        now = &steps[i];
        asked = 0;
        int before = sign_ins;
        spot_session session;
        spot_result result =
            spot_sign_in_once(&session, &api, now->refuses_token ? token_of(arena, before) : NULL);
        if (result.status != now->status || asked != (now->login_answers != 0))
            fail_msg("step %zu: status %d after %d requests", i, result.status, asked);
        /* Each sign-in uses the refresh token that the one before it gave. */
        if (asked) assert_mentions(last_form, tf_format(arena, "refresh_token=refresh-%d", before));
        if (now->token) assert_string_equal(session.id_token, token_of(arena, now->token));
    }
    spot_client_free(api.client);
}

#define STEPS(...) run_steps((const step[]){__VA_ARGS__}, TF_COUNT(((const step[]){__VA_ARGS__})))

TEST(a_token_is_kept_for_four_fifths_of_its_life) {
    STEPS({0, false, 200, SPOT_OK, 1}, {47 * TF_MINUTE, false, 0, SPOT_OK, 1},
          {48 * TF_MINUTE, false, 200, SPOT_OK, 2});
}

TEST(a_refused_token_is_replaced) {
    STEPS({0, false, 200, SPOT_OK, 1}, {1, true, 200, SPOT_OK, 2}, {2, false, 0, SPOT_OK, 2});
}

TEST(callers_share_a_failure_briefly) {
    STEPS({0, false, 503, SPOT_TRANSIENT, 0}, {50, false, 0, SPOT_TRANSIENT, 0},
          {200, false, 200, SPOT_OK, 1});
}

TEST(a_refused_sign_in_is_not_repeated) {
    STEPS({0, false, 403, SPOT_SIGNED_OUT, 0}, {30 * TF_SECOND, false, 0, SPOT_SIGNED_OUT, 0});
}

TEST(a_failed_early_renewal_keeps_the_token_until_it_expires) {
    STEPS({0, false, 200, SPOT_OK, 1}, {50 * TF_MINUTE, false, 503, SPOT_OK, 1},
          {50 * TF_MINUTE + 500, false, 0, SPOT_OK, 1}, {52 * TF_MINUTE, false, 403, SPOT_OK, 1},
          {61 * TF_MINUTE, false, 503, SPOT_TRANSIENT, 0},
          {62 * TF_MINUTE, false, 200, SPOT_OK, 2});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_token_is_kept_for_four_fifths_of_its_life),
        CASE(a_failed_early_renewal_keeps_the_token_until_it_expires),
        CASE(a_refused_token_is_replaced),
        CASE(callers_share_a_failure_briefly),
        CASE(a_refused_sign_in_is_not_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
