/* A cloudspace's Kubernetes API, and the wait for it to come up. */

#include "api/spot/catalogue.h"
#include "api/spot/cloudspaces.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

/* Go writes a time that was never set as year 1. */
static const tf_value *decode_time(tf_arena *arena, const tf_value *raw, const tf_value *object) {
    (void)arena, (void)object;
    return tf_text(raw) && tf_text_starts_with(raw->text, "0001-") ? &tf_null : raw;
}
static const spot_codec time_codec = {.decode = decode_time};

// clang-format off
static const spot_field fields[] = {
    {.name = "api_server_endpoint", .type = TF_STRING, .flags = STABLE,
     .api = "status.APIServerEndpoint",
     .doc = "Host of the Kubernetes API; empty until the control plane is up."},
    {.name = "first_ready_timestamp", .type = TF_STRING, .flags = STABLE,
     .api = "status.firstReadyTimestamp", .codec = &time_codec, .absent = &tf_null,
     .doc = "When the cloudspace was first ready; null until then."},
    STATUS_FIELD("phase", TF_STRING, "status.phase", "Spot's phase for it, such as `Ready`."),
    STATUS_FIELD("health", TF_STRING, "status.health", "Spot's view of its health."),
    {.name = "reason", .type = TF_STRING, .flags = COMPUTED | DATA_SOURCE_ONLY,
     .api = "status.reason",
     .doc = "Spot's reason for the phase."},
    {0},
};
// clang-format on

static const tf_value *complete_object(spot_op *op, const tf_value *object) {
    return tf_with_path(op->arena, object, "spec.cloud", tf_string(op->arena, "default"));
}

static const char *situation(const spot_op *op, const tf_value *object) {
    const char *phase = tf_text(tf_dig(object, "status.phase")),
               *reason = tf_text(tf_dig(object, "status.reason"));
    return tf_format(op->arena, "was in phase \"%s\"%s%s", phase ? phase : "",
                     tf_text_is_empty(reason) ? "" : ": ", reason ? reason : "");
}

static bool runs_wanted_version(const spot_op *op, const tf_change *change,
                                const tf_value *object) {
    if (spot_running_version(object)) return !spot_version_lags(object);
    /* With no version to go by, the phase counts only once Spot has had time to begin. */
    bool is_upgrade = !tf_is_null(change->prior) &&
                      tf_is_present(spot_newly_planned(change, "kubernetes_version"));
    return !is_upgrade ||
           (tf_now() - op->written_at > TF_MINUTE && !spot_phase_has(object, "upgrad"));
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *object) {
    if (spot_endpoint_of(object))
        return runs_wanted_version(op, change, object) ? NULL : situation(op, object);
    if (!spot_phase_has(object, "nowinningbids")) return situation(op, object);
    /* Pools are made only after the cloudspace, so a wait for their bids would never end. */
    tf_warning(op->call, NULL, "The cloudspace is waiting for bids",
               "The %s %s. Its API comes up once a node pool wins a server, so the wait ends here.",
               spot_subject(op), situation(op, object));
    return NULL;
}

static void report_wait_result(spot_op *op, const tf_value *object, const char *how_far) {
    if (spot_phase_has(object, "error") || spot_phase_has(object, "failed"))
        tf_error(op->call, NULL, "The cloudspace is in an error phase",
                 "When the wait ended, the %s %s. See the Spot console for more.", spot_subject(op),
                 how_far);
    else
        tf_warning(
            op->call, NULL, "The cloudspace is not ready yet",
            "When the wait ended, the %s %s. It is saved as it is. Allow more time under timeouts.",
            spot_subject(op), how_far);
}

const spot_feature spot_control_plane = {
    .fields = fields,
    .complete_object = complete_object,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
