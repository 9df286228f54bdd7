/* Steps that sources share. Each returns NULL after reporting a failure; the call owns results. */
#pragma once

#include "sources/sources.h"

typedef struct {
    const char *noun;
    spot_result (*fetch)(const spot_api *api);
} spot_catalogue;

extern const spot_catalogue spot_region_catalogue, spot_class_catalogue;

/* The `kind` of a source that starts from a cloudspace, and the way to find that. */
extern const spot_kind spot_cloudspace_lookup;
const tf_value *spot_find_cloudspace(spot_op *op, const char *id);

/* All of its API objects. */
const tf_value *spot_catalogue_objects(spot_op *op, const spot_catalogue *catalogue);
/* The one that `config` names in `attribute`. */
const tf_value *spot_catalogue_object(spot_op *op, const spot_catalogue *catalogue,
                                      const tf_value *config, const char *attribute);

const tf_value *spot_decode_object(spot_op *op, const spot_field *fields, const tf_value *object,
                                   const tf_value *base);
/* `state` with `objects`, decoded, under `attribute`, and their names under `names`. */
const tf_value *spot_with_objects(spot_op *op, const tf_value *state, const char *attribute,
                                  const spot_field *fields, const tf_value *objects);

// clang-format off
#define NAMES_FIELD(text) \
    {.name = "names", .type = TF_LIST, .element = TF_STRING, .flags = COMPUTED, .doc = (text)}
#define UNUSED_ID_FIELD \
    {.name = "id", .type = TF_STRING, .flags = OPTIONAL, .doc = "Accepted, and not used."}
// clang-format on
