#include "lifecycle/mistakes.h"

#include "base/sanitizer.h"
#include "value/codec.h"

bool tf_missing_callback(tf_call *call, const char *owner, const char *callback) {
    return tf_error(call, NULL, "Provider bug", "%s has no %s callback, and this change needs one.",
                    owner, callback);
}

bool tf_callback_result(tf_call *call, const char *owner, const char *callback, bool returned) {
    if (!returned && !call->failed)
        tf_error(call, NULL, "Provider bug",
                 "The %s callback of %s returned false without reporting an error.", callback,
                 owner);
    return !call->failed;
}

void tf_report_harmless_mistake(tf_call *call, const char *detail) {
    if (TF_SANITIZED)
        tf_error(call, NULL, "Provider bug", "%s", detail);
    else
        tf_warning(call, NULL, "Provider bug", "%s", detail);
}

const tf_value *tf_conform_answer(tf_call *call, const tf_attribute *type, const tf_value *value) {
    const char *problem;
    const tf_value *conformed = tf_conform(&problem, call->arena, type, value);
    if (!conformed) {
        tf_error(call, NULL, "Provider bug", "In the provider's answer, %s.", problem);
        return NULL;
    }
    const char *extra = tf_find_extra_attribute(call->arena, type, NULL, value);
    if (!extra) return conformed;
    tf_report_harmless_mistake(
        call,
        tf_format(call->arena,
                  "The provider set %s, which the schema lacks, so that value is dropped.", extra));
    return conformed;
}
