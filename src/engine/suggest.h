#pragma once

#include "engine/operation.h"

/* The named item of a catalogue list, or NULL after an error at `attribute` that suggests the
 * names closest in spelling. The list owns the item. */
const tf_value *spot_catalogue_entry(spot_op *op, const tf_value *objects, const char *noun,
                                     const char *attribute, const char *name);
