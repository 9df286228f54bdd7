/* A cloudspace's Kubernetes API, and the wait for it to come up. */
#include <ctype.h>
#include <string.h>

#include "catalogue.h"
#include "feature_list.h"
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

/* Sources spell phases in several ways: NoWinningBids, No Winning Bids. */
static bool phase_has(const tf_value *object, const char *word) {
    const char *phase = tf_text(tf_dig(object, "status.phase"));
    char letters[64] = {0};
    for (size_t count = 0; phase && *phase && count < sizeof letters - 1; phase++)
        if (isalpha((unsigned char)*phase)) letters[count++] = (char)tolower((unsigned char)*phase);
    return strstr(letters, word);
}

static bool is_ready(const tf_value *object) {
    const char *running = tf_text(tf_dig(object, "status.currentKubernetesVersion"));
    const char *wanted = tf_text(tf_dig(object, "spec.kubernetesVersion"));
    return spot_endpoint_of(object) &&
           (tf_text_is_empty(running) || !wanted ||
            spot_version_compare(running + (*running == 'v'), wanted) >= 0);
}

/* Pools are made only after the cloudspace, so a wait for their bids would never end. */
static bool awaits_bids(const tf_value *object) {
    return !spot_endpoint_of(object) && phase_has(object, "nowinningbids");
}

static const char *progress(spot_op *op, const tf_change *change, const tf_value *object) {
    (void)change;
    if (is_ready(object) || awaits_bids(object)) return NULL;
    const char *phase = tf_text(tf_dig(object, "status.phase"));
    return tf_format(op->arena, "is in phase \"%s\"", phase ? phase : "");
}

static void report_wait_result(spot_op *op, const tf_change *change, const tf_value *object) {
    (void)change;
    if (is_ready(object)) return;
    const char *phase = tf_text(tf_dig(object, "status.phase")),
               *reason = tf_text(tf_dig(object, "status.reason"));
    const char *situation =
        tf_format(op->arena, "The %s is in phase \"%s\"%s%s", spot_subject(op), phase ? phase : "",
                  tf_text_is_empty(reason) ? "" : ": ", reason ? reason : "");
    if (awaits_bids(object))
        tf_warning(op->call, NULL, "The cloudspace is waiting for bids",
                   "%s. Its API comes up once a node pool wins a server, so the wait ends here.",
                   situation);
    else if (phase_has(object, "error") || phase_has(object, "failed"))
        tf_error(op->call, NULL, "The cloudspace is in an error phase",
                 "%s. The wait is over; see the Spot console for more.", situation);
    else
        tf_warning(
            op->call, NULL, "The cloudspace is not ready yet",
            "%s. The wait is over, and it is saved as it is. Allow more time under timeouts.",
            situation);
}

const spot_feature spot_control_plane = {
    .fields = fields,
    .complete_object = complete_object,
    .progress = progress,
    .report_wait_result = report_wait_result,
};
