/* Structured logs on stderr, at the level that TF_LOG_PROVIDER or TF_LOG asks for. */
#ifndef TFPLUGIN6_LOG_H
#define TFPLUGIN6_LOG_H

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { TF_LOG_TRACE, TF_LOG_DEBUG, TF_LOG_INFO, TF_LOG_WARN, TF_LOG_ERROR } tf_log_level;

void tf_log(tf_log_level level, const char *format, ...) TF_PRINTF(2, 3);

#ifdef __cplusplus
}
#endif

#endif
