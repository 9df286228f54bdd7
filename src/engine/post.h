/* Makes exactly one object. Its name is fixed before the first POST and it carries a random mark,
 * so after any failure a GET tells whether it is there, and whether it is ours. */
#ifndef SPOT_ENGINE_POST_H
#define SPOT_ENGINE_POST_H

#include "engine/kind.h"

/* With no op->name, it picks a random one. Returns the object, which the arena owns, or NULL after
 * reporting why not. */
const tf_value *spot_post(spot_op *op, const tf_value *planned);

#endif
