/* A filter matches if any of its values does, and all filters must match. */
#pragma once

#include "engine/field.h"

typedef enum { SPOT_BY_TEXT, SPOT_BY_NUMBER, SPOT_BY_SIZE } spot_filter_type;

/* Tables end at a NULL name. */
typedef struct {
    const char *name, *api;
    spot_filter_type type;
} spot_filter_key;

extern const spot_field spot_filter_fields[];

bool spot_filters_validate(tf_call *call, const spot_filter_key *keys, const tf_value *filters);
/* The API objects that match valid `filters`, in order. The arena owns the list. */
const tf_value *spot_filters_apply(tf_arena *arena, const spot_filter_key *keys,
                                   const tf_value *filters, const tf_value *objects);

/* A canonical decimal, in GB for a size, or NULL. The arena owns it. */
const char *spot_quantity_in(tf_arena *arena, spot_filter_type type, const tf_value *raw);
