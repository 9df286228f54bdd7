#ifndef SPOT_ENGINE_REFUSAL_H
#define SPOT_ENGINE_REFUSAL_H

#include "api/http/retry.h"
#include "engine/kind.h"

/* Paces a write that Spot refuses for a reason that may pass. Start from `{.deadline = ...}`. */
typedef struct {
    tf_millis deadline, first_refused_at, last_retry_for;
    spot_backoff backoff;
    bool tried_once_more;
} spot_refusal_retries;

/* What the kind's features make of `result`: nothing, unless it is a refusal. */
spot_refusal spot_explain(spot_op *op, spot_result result, const tf_value *written);

/* Sleeps and returns true if the write is worth another try. */
bool spot_retry_refusal(spot_refusal_retries *retries, spot_refusal refusal);

/* Terraform runs unrelated changes at once, so what is in the way may be about to go. */
#define SPOT_GRACE (4 * TF_SECOND)
#define SPOT_UNTIL_TIMEOUT (1000 * TF_HOUR)
#define SPOT_NOT_NOW                                                                               \
    ((spot_refusal){"Spot was still busy with the cloudspace when time ran out. Run again later, " \
                    "or allow more time under timeouts.",                                          \
                    SPOT_UNTIL_TIMEOUT, NULL})
/* What was in the way may have gone just after the refusal. */
#define SPOT_ONCE_MORE ((tf_millis)-1)

#endif
