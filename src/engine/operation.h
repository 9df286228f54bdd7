/* One call's dealings with Spot. */
#ifndef SPOT_ENGINE_OPERATION_H
#define SPOT_ENGINE_OPERATION_H

#include "api/kube/guarded_writes.h"
#include "engine/run.h"
#include "tfplugin6/call.h"

typedef struct spot_kind spot_kind;

/* The call's arena owns everything here. */
typedef struct {
    tf_call *call;
    tf_arena *arena;
    spot_run *run;         /* NULL before the provider is configured. */
    spot_api api;          /* Its client is NULL while the provider's settings are unknown. */
    const spot_kind *kind; /* NULL in a source that is not one API object. */
    const char *name;      /* The object's, once it has one. */
    const char *namespace; /* Set by spot_connect. */
    const char *uid;       /* The object's, if state has it or it has been read. */
    tf_millis live_at;     /* When `live` was read. */
    const tf_value *live;  /* Set by spot_read_live. */

    /* In a plan. */
    const char *replaces; /* The name of the object that it replaces, or NULL. */
    bool was_checked;     /* An earlier plan in this run saw the same replacement. */
    bool hides_warnings;  /* The CLI will show only its errors, as it does for -replace. */

    /* In a write. */
    tf_millis deadline, written_at;
    /* For a create, a feature may set the object that the new one takes over from. */
    const tf_value *predecessor;
    bool predecessor_stands;    /* It is deleted after this create, not before. */
    const tf_value *autoscaled; /* The earlier pool that has the autoscaler, or NULL. */
} spot_op;

/* Makes no request. The name is the `id` in `state`, if it has one. */
spot_op spot_op_for(tf_call *call, const tf_value *state);

/* Signs in, and refuses a token of another organisation than the one that `state` records. */
bool spot_connect(spot_op *op, const tf_value *state);

/* True once this process has written to Spot. */
bool spot_has_begun_to_apply(const spot_op *op);

/* For checks that must not block a plan: `api` gives up soon. False if there is no client. */
bool spot_advisory_api(spot_api *api, const spot_op *op);
/* A part of the catalogue, such as spot_regions, or null on any failure. */
const tf_value *spot_fetch_advisory(const spot_op *op, spot_result (*fetch)(const spot_api *api));
/* Null on any failure, or if `name` is NULL or not in the catalogue. */
const tf_value *spot_server_class_advisory(const spot_op *op, const char *name);
/* The spot_pools_of a cloudspace or a VM cloudspace, or null on any failure. */
const tf_value *spot_pools_advisory(const spot_op *op, const char *plural, const char *name);
/* An object, or null on any failure. */
const tf_value *spot_get_advisory(const spot_op *op, const char *plural, const char *name);

/* Returns the namespace, or NULL on any failure, and reports nothing. */
const char *spot_try_sign_in(const spot_api *api);
/* The same, after spot_advisory_api. */
const char *spot_advisory_sign_in(spot_api *api, const spot_op *op);

spot_collection spot_collection_of(const spot_op *op);
spot_collection spot_parents_of(const spot_op *op);
spot_target spot_target_of(const spot_op *op);
/* `op`, for another object of the same kind. */
spot_op spot_op_for_object(const spot_op *op, const tf_value *object);
/* Bounds every request of the operation. */
void spot_set_deadline(spot_op *op, tf_millis deadline);

/* Reads the object into op->live, unless that is set already. */
spot_result spot_load_live(spot_op *op);
/* The same, signing in first. False after reporting a failure. */
bool spot_read_live(spot_op *op, const tf_value *state);

#endif
