#include "refusal.h"

spot_refusal spot_explain(spot_op *op, spot_result result, const tf_value *written) {
    bool refused = result.status == SPOT_INVALID || result.status == SPOT_DENIED;
    return refused && op->kind->explain_refusal ? op->kind->explain_refusal(op, written)
                                                : (spot_refusal){0};
}

bool spot_persist(spot_persistence *persistence, spot_refusal refusal) {
    if (refusal.patience == SPOT_ONCE_MORE) {
        bool first = !persistence->tried_once_more;
        persistence->tried_once_more = true;
        return first;
    }
    persistence->tried_once_more = false;
    if (!persistence->first_refused_at) persistence->first_refused_at = tf_now();
    tf_millis limit = persistence->first_refused_at + refusal.patience;
    if (limit > persistence->deadline) limit = persistence->deadline;
    /* The last sleep may overrun the limit, so that the patience is used in full. */
    return tf_now() < limit && spot_back_off(&persistence->backoff, 0, INT64_MAX);
}
