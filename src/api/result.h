/* What every API call takes and returns. This layer uses the library's values as its JSON trees,
 * and knows nothing of schemas, plans or diagnostics. */
#pragma once

#include "tfplugin6/clock.h"
#include "tfplugin6/value.h"

typedef struct spot_client spot_client;

typedef struct {
    spot_client *client;
    tf_arena *arena;       /* Owns every result. */
    tf_millis retry_until; /* 0 for the usual two minutes. */
    tf_millis deadline;    /* Unless it is 0, no retry or request goes on past it. */
    bool is_advisory;      /* The answer is optional, so a known failure is not tried again. */
    bool ignore_cancel;    /* Start, and finish, even after the provider is told to stop. */
} spot_api;

typedef enum {
    SPOT_OK,
    SPOT_NOT_FOUND,   /* The API's own NotFound for the object asked for, and nothing else. */
    SPOT_NAME_REUSED, /* The object is gone, and another has its name. */
    SPOT_CONFLICT,
    SPOT_INVALID,
    SPOT_DENIED,
    SPOT_SIGNED_OUT,
    SPOT_TRANSIENT,
    SPOT_CANCELLED,
    SPOT_NO_CA, /* Spot supplies no CA for the cluster, so nothing may be sent to it. */
    SPOT_FAILED,
} spot_status;

typedef struct {
    spot_status status;
    long code;            /* HTTP's, or 0 if no reply came. */
    const char *message;  /* Set unless the status is SPOT_OK. */
    const tf_value *body; /* Never NULL. */
    tf_millis retry_after;
    tf_millis
        retry_until; /* Unless it is 0: when the host will have failed for the usual two minutes. */
    bool maybe_acted; /* It failed, yet the server may have carried it out. */
} spot_result;

spot_result spot_success(const tf_value *body);
spot_result spot_failure(tf_arena *arena, spot_status status, const char *format, ...)
    TF_PRINTF(3, 4);
spot_result spot_result_copy(tf_arena *arena, spot_result result);
spot_result spot_interrupted(void);

/* True if Spot understood the request and said no. Nothing was changed. */
bool spot_is_refusal(spot_result result);

/* True for a refusal whose words say that it will pass, as after an upgrade. */
bool spot_means_not_now(spot_result result);
/* True if the object that was asked for no longer exists. */
bool spot_is_gone(spot_result result);

/* `api`, giving up after `span`. */
spot_api spot_limited(const spot_api *api, tf_millis span);
/* `api` with a new arena, which the caller frees or merges. */
spot_api spot_scratch(const spot_api *api);
