/* Writes to an object that exists, for the engine and for features. The arena owns the results. */
#ifndef SPOT_ENGINE_WRITE_H
#define SPOT_ENGINE_WRITE_H

#include "engine/kind.h"

/* Retries a refusal for as long as the kind's features say. Returns the object, or NULL after
 * reporting why not. */
const tf_value *spot_send_patch(spot_op *op, const tf_value *patch);

/* Deletes the object, and waits until it is gone or `deadline` passes. It reports nothing. A
 * success whose body is not null means that Spot is still deleting it. */
spot_result spot_delete_and_wait(spot_op *op, tf_millis deadline);

#endif
