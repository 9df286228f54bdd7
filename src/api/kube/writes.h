/* Writes that outlast lost replies and refusals that pass, until the deadline of the writer's
 * `api`. They report nothing, and its arena owns the results. */
#pragma once

#include "api/kube/guarded_writes.h"
#include "api/kube/refusal.h"

/* Makes exactly one object. It gets a random mark, so after any failure a GET tells whether it is
 * there, and whether it is ours; with `has_random_name`, its name tells. The result is
 * SPOT_CONFLICT, with that object, if another has the name. After `maybe_acted`, it may exist. */
spot_result spot_create_exactly_once(spot_writer *writer, spot_collection collection,
                                     const tf_value *object, bool has_random_name);

spot_result spot_patch_until_taken(spot_writer *writer, spot_target target, const tf_value *patch);

/* Waits until the object is gone or `deadline` passes. A success whose body is not null means that
 * Spot is still deleting it. */
spot_result spot_delete_and_wait(spot_writer *writer, spot_target target, tf_millis deadline);
