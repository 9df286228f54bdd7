/* Time and cancellation. TFPLUGIN6_CLOCK_RATE speeds this clock up, for tests of long waits. */
#ifndef TFPLUGIN6_CLOCK_H
#define TFPLUGIN6_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "tfplugin6/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int64_t tf_millis;
#define TF_SECOND ((tf_millis)1000)
#define TF_MINUTE (60 * TF_SECOND)
#define TF_HOUR (60 * TF_MINUTE)

/* Monotonic, and never 0. */
tf_millis tf_now(void);
/* How long `span` takes on the wall clock. */
tf_millis tf_real_span(tf_millis span);
/* False, at once, when the provider is told to stop. */
bool tf_sleep_until(tf_millis moment);
/* For clean-up that must finish although the provider is stopping. */
void tf_sleep_through_stop(tf_millis moment);

/* A stop stays in force until tf_resume, so a call that arrives just after it does not wait. */
void tf_stop(void);
void tf_resume(void);
bool tf_stopped(void);

/* Reads Go's durations, such as "1h30m" or "1.5s". Negative ones are refused. */
bool tf_duration_parse(tf_millis *span, const char *text);

/* RFC 3339 in UTC, or NULL for a time outside years 1970 to 9999. */
char *tf_timestamp(tf_arena *arena, int64_t unix_seconds);

#ifdef __cplusplus
}
#endif

#endif
