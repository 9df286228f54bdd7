/* Phrases for messages. The arena owns them. */
#pragma once

#include "tfplugin6/value.h"

/* Such as "1 node" or "3 nodes". */
const char *spot_counted(tf_arena *arena, int64_t count, const char *noun);
