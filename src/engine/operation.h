/* One call's dealings with Spot. */
#pragma once

#include "api/kube/guarded_writes.h"
#include "engine/failure.h"
#include "engine/kind.h"

/* Makes no request. The name is the `id` in `state`, if it has one. */
spot_op spot_op_for(tf_call *call, const tf_value *state);

/* Signs in, and refuses a token of another organisation than the one that `state` records. */
bool spot_connect(spot_op *op, const tf_value *state);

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
