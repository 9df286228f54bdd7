/* One call's dealings with Spot, and the wording of their failures. */
#ifndef SPOT_ENGINE_OPERATION_H
#define SPOT_ENGINE_OPERATION_H

#include "client.h"
#include "objects.h"
#include "tfplugin6/call.h"

typedef struct spot_kind spot_kind;

/* The call's arena owns everything here. */
typedef struct {
    tf_call *call;
    tf_arena *arena;
    spot_api api;          /* Its client is NULL while the provider's settings are unknown. */
    const spot_kind *kind; /* NULL in a source that is not one API object. */
    const char *name;      /* The object's, once it has one. */
    const char *namespace; /* Set by spot_connect. */
    const tf_value *live;  /* Set by spot_read_live. */
} spot_op;

/* Later calls use this client, which may be NULL. The caller still owns it. */
void spot_use_client(spot_client *client);

/* Makes no request. The name is the `id` in `state`, if it has one. */
spot_op spot_op_for(tf_call *call, const tf_value *state);

/* Signs in, and refuses a token of another organisation than the one that `state` records. */
bool spot_connect(spot_op *op, const tf_value *state);

/* For checks that must not block a plan: `api` gives up soon. False if there is no client. */
bool spot_advisory_api(spot_api *api, const spot_op *op);
/* An object, or null on any failure. */
const tf_value *spot_peek(const spot_op *op, const char *plural, const char *name);

spot_collection spot_collection_of(const spot_op *op);

/* The object as it is now, fetched at most once a call. False after reporting a failure. */
bool spot_read_live(spot_op *op, const tf_value *state);

/* Both return false. `doing` completes "Cannot ...", and `advice` may be NULL. */
bool spot_fail(spot_op *op, const char *doing, spot_result result, const char *advice);
bool spot_fail_to(spot_op *op, const char *verb, spot_result result, const char *advice);
bool spot_fail_malformed(spot_op *op, const char *problem);

/* Such as: cloudspace "prod". */
const char *spot_subject(const spot_op *op);
const char *spot_import_commands(const spot_op *op);

#endif
