/* The wording of failures. Text belongs to the operation's arena. */
#pragma once

#include "engine/op.h"

/* Such as: cloudspace "prod". */
const char *spot_subject(const spot_op *op);

/* Each reports an error and returns false. `doing` completes "Cannot ...", and so does `verb` with
 * the subject after it. `advice` may be NULL, for the usual advice on such a result. */
bool spot_fail(spot_op *op, const char *doing, spot_result result, const char *advice);
bool spot_fail_to(spot_op *op, const char *verb, spot_result result, const char *advice);
bool spot_fail_malformed(spot_op *op, const char *problem);
bool spot_fail_protected(spot_op *op);
/* For a refresh while the provider's settings are unknown. It only warns, and returns true. */
bool spot_warn_not_refreshed(spot_op *op);

/* A call like `call` with diagnostics of its own, so that its caller can choose what to show. */
tf_call spot_trial_call(const tf_call *call);
/* Reports to `call` what `trial` holds, with or without its errors. A `path` that is not NULL takes
 * the place of each one's own. */
void spot_pass_on(tf_call *call, const tf_call *trial, bool with_errors, const tf_path *path);
