/* Validators for names. A label has no dots, and at most 63 characters. */
#ifndef SPOT_ENGINE_NAMES_H
#define SPOT_ENGINE_NAMES_H

#include "tfplugin6/schema.h"

tf_validator spot_validate_label, spot_validate_name;

#endif
