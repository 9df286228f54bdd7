/* Pairs the items of a collection with those of an earlier one. */
#ifndef TFPLUGIN6_LIFECYCLE_ITEMS_H
#define TFPLUGIN6_LIFECYCLE_ITEMS_H

#include "tfplugin6/schema.h"

/* What `earlier` has at the key or the index of that item of `value`, or null. */
const tf_value *tf_item_beside(const tf_value *earlier, const tf_value *value, size_t index);

typedef bool tf_item_test(tf_call *call, const tf_attribute *item, const tf_value *earlier,
                          const tf_value *value);
/* For each item of `value`, its counterpart in `earlier`, or null. A set's items have no place, so
 * there it is the first free one that `is_same` accepts. The call's arena owns the array. */
const tf_value **tf_pair_items(tf_call *call, const tf_attribute *collection,
                               const tf_value *earlier, const tf_value *value,
                               tf_item_test *is_same);

/* True if `test` holds for a member or an item of `type`, at any depth. */
bool tf_holds_attribute(const tf_attribute *type, bool (*test)(const tf_attribute *inner));

#endif
