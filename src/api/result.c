#include "api/result.h"

#include <string.h>
#include <strings.h>

spot_result spot_success(const tf_value *body) { return (spot_result){.body = body}; }

spot_result spot_failure(tf_arena *arena, spot_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = tf_vformat(arena, format, arguments);
    va_end(arguments);
    return (spot_result){.status = status, .message = message, .body = &tf_null};
}

spot_result spot_result_copy(tf_arena *arena, spot_result result) {
    result.message = tf_copy_text(arena, result.message);
    result.body = tf_clone(arena, result.body);
    return result;
}

spot_result spot_interrupted(void) {
    return (spot_result){
        .status = SPOT_CANCELLED, .message = "the run was interrupted", .body = &tf_null};
}

spot_api spot_scratch(const spot_api *api) {
    spot_api scratch = *api;
    scratch.arena = tf_arena_new();
    return scratch;
}

bool spot_is_refusal(spot_result result) {
    return result.status == SPOT_INVALID || result.status == SPOT_DENIED;
}

/* Spot's codes and wording are not documented, so this goes by the usual phrases. */
bool spot_means_not_now(spot_result result) {
    static const char *const phrases[] = {"is upgrading",    "while upgrading",   "being upgraded",
                                          "in progress",     "not ready",         "not yet",
                                          "is provisioning", "being provisioned", "try again"};
    const long conflict = 409, locked = 423;
    if (!spot_is_refusal(result) && result.code != conflict && result.code != locked) return false;
    for (const char *at = result.message; at && *at; at++)
        for (size_t i = 0; i < TF_COUNT(phrases); i++)
            if (strncasecmp(at, phrases[i], strlen(phrases[i])) == 0) return true;
    return false;
}

bool spot_is_gone(spot_result result) {
    return result.status == SPOT_NOT_FOUND || result.status == SPOT_NAME_REUSED;
}

spot_api spot_limited(const spot_api *api, tf_millis span) {
    spot_api limited = *api;
    limited.retry_until = limited.deadline = tf_now() + span;
    return limited;
}
