/* Checks the names of objects. */
#pragma once

#include "tfplugin6/schema.h"

/* A label has no dots, and at most 63 characters. */
tf_validator spot_validate_label, spot_validate_name;
