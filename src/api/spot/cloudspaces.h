/* What a cloudspace's API object says of its control plane. The object owns the text. */
#pragma once

#include "tfplugin6/value.h"

/* As spot_has_word. */
bool spot_phase_has(const tf_value *cloudspace, const char *word);
bool spot_has_been_ready(const tf_value *cloudspace);
/* With no "v", or NULL if Spot does not say. */
const char *spot_running_version(const tf_value *cloudspace);
/* True if it runs an older version than its spec asks for. */
bool spot_version_lags(const tf_value *cloudspace);
bool spot_is_upgrading(const tf_value *cloudspace);
