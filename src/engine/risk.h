/* Warnings about what a change does to nodes or money, which `strict` makes errors. */
#pragma once

#include "engine/operation.h"

bool spot_is_strict(const spot_op *op);
/* As tf_warning. The second is an error only in a plan that has refreshed: the destroy command and
 * an apply plan with no refresh, and see too little. */
void spot_warn_of_risk(spot_op *op, const tf_path *path, const char *summary, const char *format,
                       ...) TF_PRINTF(4, 5);
void spot_warn_of_likely_risk(spot_op *op, const char *summary, const char *detail);
