/* What it takes to connect to a cloudspace, and the kubeconfig that says so. */
#pragma once

#include "api/auth/session.h"

#define SPOT_TOKEN_USER "ngpc-user"
#define SPOT_OIDC_USER "oidc"

/* The call's arena owns all of it. */
typedef struct {
    const char *cluster, *host;
    const char *ca_pem; /* NULL when Spot supplies none. */
    const char *token_context, *oidc_context;
    spot_session session;
    const tf_value *oidc_exec; /* As in a kubeconfig: apiVersion, command and args. */
} spot_cluster_access;

/* `cloudspace` is an API object that has its endpoint. Spot is asked once for each cloudspace. */
spot_result spot_find_cluster_access(spot_cluster_access *access, const spot_api *api,
                                     const tf_value *cloudspace);

/* YAML. With `token_command`, the first user runs it for a token and the file holds no secret. */
const char *spot_kubeconfig_text(const spot_api *api, const spot_cluster_access *access,
                                 const char *token_command);
