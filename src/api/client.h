/* One account's settings, session and caches, shared by every thread. */
#ifndef SPOT_API_CLIENT_H
#define SPOT_API_CLIENT_H

#include "result.h"
#include "settings.h"

/* The caller owns the client. `settings` is complete, and its text must outlive the client. */
spot_client *spot_client_new(const spot_settings *settings);
void spot_client_free(spot_client *client);
const spot_settings *spot_client_settings(const spot_client *client);

typedef struct {
    const char *method;
    const char *path; /* Under api_url. Its parts are already checked or escaped. */
    const char *content_type;
    const tf_value *body; /* May be NULL. */
    /* The object that the reply must be, and that a NotFound must name. May be NULL. */
    const char *name;
} spot_request;

/* A signed-in request, with one fresh sign-in after a 401. Only spot_send retries. */
spot_result spot_send_once(const spot_api *api, const spot_request *request);
spot_result spot_send(const spot_api *api, const spot_request *request);

#endif
