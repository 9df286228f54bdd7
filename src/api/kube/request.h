/* Requests to Spot's API or a cluster's, with the session's token. The arena owns the results. */
#pragma once

#include "api/result.h"

/* A cloudspace's own Kubernetes API. */
typedef struct {
    const char *url;
    const char *ca_pem; /* "" if it is not to be verified. */
} spot_cluster;

typedef struct {
    const char *method;
    const spot_cluster *cluster; /* NULL for Spot's API. */
    const char *path;            /* Its parts are already checked or escaped. */
    const char *content_type;
    const tf_value *body; /* May be NULL. */
    /* The object that the reply must be, and that a NotFound must name. May be NULL. */
    const char *name;
} spot_request;

/* A signed-in request, with one fresh sign-in after a 401. Only spot_send retries. */
spot_result spot_send_once(const spot_api *api, const spot_request *request);
spot_result spot_send(const spot_api *api, const spot_request *request);
