/* Sign-in: once a process, again before the token expires, and again when it is refused. */
#pragma once

#include "api/auth/claims.h"
#include "api/result.h"

/* A copy, which the call's arena owns. */
typedef struct {
    const char *id_token, *refresh_token;
    spot_claims claims;
    int64_t seconds_left;
} spot_session;

spot_result spot_sign_in(spot_session *session, const spot_api *api);
/* With no retry. `refused_token`, if not NULL, is an ID token that the API turned away. */
spot_result spot_sign_in_once(spot_session *session, const spot_api *api,
                              const char *refused_token);

/* True, once, after the login host has replaced the refresh token. */
bool spot_take_rotation_notice(spot_client *client);
