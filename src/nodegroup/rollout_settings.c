#include "nodegroup/rollout_settings.h"

#include <stdlib.h>
#include <string.h>

static bool parse_pace(spot_pace *pace, const char *text) {
    size_t digits = strspn(text, "0123456789");
    int number = digits && digits < 7 ? (int)strtol(text, NULL, 10) : 0;
    bool is_share = strcmp(text + digits, "%") == 0;
    *pace = (spot_pace){.percent = is_share ? number : 0, .count = is_share ? 0 : number};
    return number > 0 && (is_share ? number <= 100 : !text[digits]);
}

static bool validate_pace(tf_call *call, const tf_path *path, const tf_value *value) {
    return parse_pace(&(spot_pace){0}, value->text) ||
           tf_error(call, path, "Invalid max_unavailable",
                    "max_unavailable is \"%s\". Give a share from \"1%%\" to \"100%%\", or a count "
                    "of 1 or more.",
                    value->text);
}

// clang-format off
const spot_field spot_rollout_fields[] = {
    {.name = "max_unavailable", .type = TF_STRING, .flags = OPTIONAL, .validate = validate_pace,
     .doc = "How many of each workload's Ready pods may be away at once: a share, or a count such "
            "as `2`. One always may be. The default is `25%`."},
    {.name = "stall_timeout", .type = TF_STRING, .flags = OPTIONAL,
     .validate = tf_validate_duration,
     .doc = "How long a drain may make no progress before it fails. The default is `10m`."},
    {.name = "force", .type = TF_BOOL, .flags = OPTIONAL,
     .doc = "After `stall_timeout`, go on, past disruption budgets too; and delete a pool whose "
            "cluster cannot be reached. The default is `false`."},
    {.name = "fallback_after", .type = TF_STRING, .flags = OPTIONAL,
     .validate = tf_validate_duration,
     .doc = "With `fallbacks`, how long a choice may stay short of usable nodes before the group "
            "goes on to the next. The default is `30m`."},
    {0},
};
// clang-format on

spot_drain_request spot_drain_settings(const tf_value *state) {
    const char *pace = tf_text(tf_dig(state, "rollout.max_unavailable")),
               *stall = tf_text(tf_dig(state, "rollout.stall_timeout"));
    spot_drain_request request = {.stall_timeout = 10 * TF_MINUTE,
                                  .force = tf_dig(state, "rollout.force")->truth};
    if (pace) parse_pace(&request.pace, pace);
    if (stall) tf_duration_parse(&request.stall_timeout, stall);
    return request;
}

tf_millis spot_fallback_after(const tf_value *state) {
    const char *text = tf_text(tf_dig(state, "rollout.fallback_after"));
    tf_millis span = 30 * TF_MINUTE;
    if (text) tf_duration_parse(&span, text);
    return span;
}
