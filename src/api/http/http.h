/* One HTTP exchange over pooled connections, with no retry. Any thread may call it. */
#pragma once

#include "api/result.h"

typedef struct {
    const char *method, *url;
    const char *bearer, *content_type, *body; /* Each may be NULL. */
    const char *ca_pem;                       /* If set, the only CA to trust. */
    bool finish_once_sent;                    /* Once it is sent, a stop does not end it. */
} spot_http_request;

/* SPOT_OK is a 2xx reply that is JSON, or empty. It never returns SPOT_NOT_FOUND. */
spot_result spot_http_send(const spot_api *api, const spot_http_request *request);
