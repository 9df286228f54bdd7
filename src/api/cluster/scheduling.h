/* The part of the scheduler's rules that can be told from a pod and a node alone. It errs on the
 * side of a fit. The arena owns the text. */
#pragma once

#include "tfplugin6/value.h"

bool spot_tolerates_cordon(tf_arena *arena, const tf_value *pod);
/* Why the pod could not run on any of `nodes`, even if they were empty, or NULL if it could. */
const char *spot_why_pod_fits_nowhere(tf_arena *arena, const tf_value *pod, const tf_value *nodes);
/* For a LabelSelector. A null one selects nothing. */
bool spot_selects(const tf_value *selector, const tf_value *labels);
