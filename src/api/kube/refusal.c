#include "api/kube/refusal.h"

const spot_refusal spot_not_now = {
    .advice = "Spot was still busy with the cloudspace when time ran out. Run again later, or "
              "allow more time under timeouts.",
    .retry_for = SPOT_UNTIL_TIMEOUT};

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

bool spot_writer_retries(spot_writer *writer, spot_refusal_retries *retries, spot_result result,
                         const tf_value *written) {
    if (result.status == SPOT_OK) return false;
    writer->refusal = writer->explain(writer->context, result, written);
    return spot_retry_refusal(retries, writer->refusal);
}
