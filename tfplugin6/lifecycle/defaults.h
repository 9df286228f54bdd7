#ifndef TFPLUGIN6_LIFECYCLE_DEFAULTS_H
#define TFPLUGIN6_LIFECYCLE_DEFAULTS_H

#include "tfplugin6/schema.h"

/* `value`, which has the shape of `type`, with each null that has a default set to it, at any
 * depth. The call's arena owns the result. */
const tf_value *tf_with_defaults(tf_call *call, const tf_attribute *type, const tf_value *value);

#endif
