/* Names for pools. The arena owns the text. */
#pragma once

#include "tfplugin6/arena.h"

const char *spot_random_uuid(tf_arena *arena);
/* The same text always gives the same UUID. */
const char *spot_uuid_from(tf_arena *arena, const char *text);
