/* Names of objects. Text belongs to the arena. */
#ifndef SPOT_ENGINE_NAMES_H
#define SPOT_ENGINE_NAMES_H

#include "tfplugin6/schema.h"

const char *spot_random_uuid(tf_arena *arena);
/* The same text always gives the same UUID. */
const char *spot_uuid_from(tf_arena *arena, const char *text);

/* A label has no dots, and at most 63 characters. */
tf_validator spot_validate_label, spot_validate_name;

#endif
