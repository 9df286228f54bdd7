#pragma once

#include "tfplugin6/provider.h"

/* The arena owns its schemas and its data. */
tf_resource spot_nodegroup_resource(tf_arena *arena);
