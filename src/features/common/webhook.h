/* For the features that take a webhook. */
#ifndef SPOT_FEATURES_COMMON_WEBHOOK_H
#define SPOT_FEATURES_COMMON_WEBHOOK_H

#include "tfplugin6/schema.h"

tf_validator spot_validate_webhook;

#endif
