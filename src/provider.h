#pragma once

#include "tfplugin6/provider.h"

/* The arena owns the schemas. */
tf_provider spot_provider(tf_arena *arena);
