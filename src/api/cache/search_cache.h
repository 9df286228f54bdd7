/* One list of each collection, for all the callers that search it. */
#pragma once

#include "api/kube/objects.h"

typedef enum {
    SPOT_AFTER_OWN_WRITES, /* It shows every write that this process has made. */
    SPOT_ANY_RECENT, /* It may miss them, so that a large apply does not list again and again. */
} spot_list_age;

typedef bool spot_object_filter(const tf_value *object, const void *context);

/* The objects that pass `filter`, as a list that the arena owns. They may be minutes old. */
spot_result spot_search(const spot_api *api, spot_collection collection, spot_list_age age,
                        spot_object_filter *filter, const void *context);
