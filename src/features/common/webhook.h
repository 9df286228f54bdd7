/* For the features that take a webhook. */
#pragma once

#include "tfplugin6/schema.h"

tf_validator spot_validate_webhook;
