/* Turns a provider author's mistakes into diagnostics that name them. `owner` is a type's name. */
#ifndef TFPLUGIN6_LIFECYCLE_MISTAKES_H
#define TFPLUGIN6_LIFECYCLE_MISTAKES_H

#include "tfplugin6/provider.h"

/* As tf_schema_check, for attributes that need only a type. */
bool tf_types_check(tf_call *call, const char *owner, const tf_attribute *attributes);
bool tf_function_check(tf_call *call, const tf_function *function);

/* A warning, so that the provider keeps working, or in a sanitizer build an error. */
void tf_report_harmless_mistake(tf_call *call, const char *detail);
void tf_report_unused_members(tf_call *call, const tf_provider *provider);

/* Reports that `owner` lacks a callback that this call needs, and returns false. */
bool tf_missing_callback(tf_call *call, const char *owner, const char *callback);
/* True if a callback returned true and the call has no error. A false with no error gets one. */
bool tf_callback_result(tf_call *call, const char *owner, const char *callback, bool returned);

/* Runs a callback that `type` must have, and gives its tf_callback_result. */
#define TF_INVOKE(in_call, type, callback, ...)                                                \
    ((type)->callback                                                                          \
         ? tf_callback_result(in_call, (type)->name, #callback, (type)->callback(__VA_ARGS__)) \
         : tf_missing_callback(in_call, (type)->name, #callback))

/* What a callback gave, in the shape of `type`. Returns NULL after an error if it does not fit. An
 * attribute that `type` lacks is dropped, as a harmless mistake. */
const tf_value *tf_conform_answer(tf_call *call, const tf_attribute *type, const tf_value *value);

#endif
