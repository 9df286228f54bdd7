/* How an account's cloudspaces stand. It only reads. */
#pragma once

#include "engine/operation.h"

/* The report that `status --json` prints, which the operation's arena owns. docs/guides/status.md
 * gives its members. `only` is a cloudspace's name, or NULL for all. */
spot_result spot_survey(spot_op *op, const char *only);
