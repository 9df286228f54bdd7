/* What a callback gives, beside what it was given. Both have been through tf_conform, and the
 * call's arena owns the results. */
#ifndef TFPLUGIN6_LIFECYCLE_RESULT_H
#define TFPLUGIN6_LIFECYCLE_RESULT_H

#include "tfplugin6/schema.h"

/* `result`, with the value of `earlier` wherever the two are equivalent. */
const tf_value *tf_keep_equivalents(tf_call *call, const tf_attribute *type,
                                    const tf_value *earlier, const tf_value *result);

/* Reports each attribute in which an apply's result departs from what its plan knew. */
bool tf_check_against_plan(tf_call *call, const tf_schema *schema, const tf_value *planned,
                           const tf_value *result);

#endif
