/* Says in each plan that a cloudspace or a VM cloudspace that was working no longer is. */
#include "api/spot/cloudspaces.h"
#include "api/wording.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

/* Spot's full lists of phases and of healths are not known, so only these words raise an alarm. */
static bool is_bad(const char *status) {
    static const char *const words[] = {"error",        "fail",     "unhealthy",   "nothealthy",
                                        "degraded",     "critical", "unavailable", "unreachable",
                                        "unresponsive", "notready", "down",        "nowinningbids"};
    for (size_t i = 0; i < TF_COUNT(words); i++)
        if (spot_has_word(status, words[i])) return true;
    return false;
}

static void check_health(spot_op *op, const tf_value *object, const tf_value *state) {
    (void)state;
    const char *phase = tf_text(tf_dig(object, "status.phase")),
               *health = tf_text(tf_dig(object, "status.health")),
               *reason = tf_text(tf_dig(object, "status.reason"));
    bool has_lost_endpoint = spot_has_been_ready(object) && !spot_endpoint_of(object);
    bool was_working = has_lost_endpoint || spot_endpoint_of(object) ||
                       tf_dig(object, "status.assignedServers")->count;
    if (!was_working || !(has_lost_endpoint || is_bad(phase) || is_bad(health))) return;
    tf_warning(op->call, NULL, tf_format(op->arena, "The %s is not healthy", op->kind->noun),
               "The %s has been ready, and now Spot gives its phase as \"%s\" and its health as "
               "\"%s\"%s%s%s. An error can be brief. If it lasts, check that its pools' bids win, "
               "and see Spot's console.",
               spot_subject(op), phase ? phase : "", health ? health : "",
               has_lost_endpoint ? ", with no endpoint" : "", tf_text_is_empty(reason) ? "" : ": ",
               reason ? reason : "");
}

const spot_feature spot_cloudspace_health = {.check_health = check_health};
