#include "engine/refusal.h"

spot_refusal spot_explain(spot_op *op, spot_result result, const tf_value *written) {
    if (spot_means_not_now(result)) return SPOT_NOT_NOW;
    if (!spot_is_refusal(result)) return (spot_refusal){0};
    FOR_EACH_HOOK (feature, op->kind, explain_refusal) {
        spot_refusal refusal = feature->explain_refusal(op, written, result.message);
        if (refusal.advice || refusal.retry_for) return refusal;
    }
    return (spot_refusal){0};
}

bool spot_retry_refusal(spot_refusal_retries *retries, spot_refusal refusal) {
    if (refusal.retry_for == SPOT_ONCE_MORE) {
        bool first = !retries->tried_once_more;
        retries->tried_once_more = true;
        return first;
    }
    retries->tried_once_more = false;
    /* A new reason gets its own time. */
    if (!retries->first_refused_at || refusal.retry_for != retries->last_retry_for)
        retries->first_refused_at = tf_now();
    retries->last_retry_for = refusal.retry_for;
    tf_millis limit = retries->first_refused_at + refusal.retry_for;
    if (limit > retries->deadline) limit = retries->deadline;
    /* The last sleep may overrun the limit, so that there is always a try at or after it. */
    return tf_now() < limit && spot_back_off(&retries->backoff, 0, INT64_MAX);
}
