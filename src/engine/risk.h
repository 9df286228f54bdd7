/* Warnings about what a change does to nodes or money, which `strict` makes errors. */
#ifndef SPOT_ENGINE_RISK_H
#define SPOT_ENGINE_RISK_H

#include "engine/operation.h"

bool spot_is_strict(const spot_op *op);
/* As tf_warning. */
void spot_warn_of_risk(spot_op *op, const tf_path *path, const char *summary, const char *format,
                       ...) TF_PRINTF(4, 5);

#endif
