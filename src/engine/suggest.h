#ifndef SPOT_ENGINE_SUGGEST_H
#define SPOT_ENGINE_SUGGEST_H

#include "tfplugin6/value.h"

/* The names of the three API objects closest in spelling, joined by commas, in the arena. */
const char *spot_nearest_names(tf_arena *arena, const tf_value *objects, const char *name);

#endif
