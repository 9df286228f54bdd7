/* Checks a value against what its schema asks of it. What is unknown is passed over; the CLI asks
 * again later. Each returns false after reporting all that is wrong. */
#ifndef TFPLUGIN6_LIFECYCLE_CONSTRAINTS_H
#define TFPLUGIN6_LIFECYCLE_CONSTRAINTS_H

#include "tfplugin6/schema.h"

bool tf_check_configuration(tf_call *call, const tf_attribute *type, const tf_value *config);
/* For a function's argument or an identity, where only the validators apply, and no flag but
 * TF_SENSITIVE. */
bool tf_check_argument(tf_call *call, const tf_attribute *type, const tf_path *path,
                       const tf_value *value);

#endif
