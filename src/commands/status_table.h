#pragma once

#include "tfplugin6/value.h"

/* Prints the report of spot_survey for people. */
void spot_print_status(tf_arena *arena, const tf_value *report);
