#include "tfplugin6/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "tfplugin6/log.h"

enum { STOP_CHECK_MILLIS = 100, FASTEST_RATE = 100000 };

static atomic_bool stopped;
static long rate = 1;

static void read_rate(void) {
    const char *text = getenv("TFPLUGIN6_CLOCK_RATE");
    long wanted = text ? strtol(text, NULL, 10) : 1;
    if (wanted > 1 && wanted <= FASTEST_RATE) rate = wanted;
    if (rate > 1)
        tf_log(TF_LOG_WARN,
               "TFPLUGIN6_CLOCK_RATE is set, so every wait and timeout is %ld times shorter. "
               "It is meant for tests only.",
               rate);
}

static long clock_rate(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_rate);
    return rate;
}

tf_millis tf_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1 + now.tv_sec * TF_SECOND * clock_rate() +
           (int64_t)now.tv_nsec * clock_rate() / 1000000;
}

tf_millis tf_real_span(tf_millis span) { return (span + clock_rate() - 1) / clock_rate(); }

static bool sleep_until(tf_millis moment, bool ends_at_stop) {
    while (!(ends_at_stop && tf_stopped())) {
        tf_millis left = tf_real_span(moment - tf_now());
        if (left <= 0) return true;
        if (left > STOP_CHECK_MILLIS) left = STOP_CHECK_MILLIS;
        nanosleep(&(struct timespec){.tv_nsec = left * 1000000}, NULL);
    }
    return false;
}

bool tf_sleep_until(tf_millis moment) { return sleep_until(moment, true); }
void tf_sleep_through_stop(tf_millis moment) { sleep_until(moment, false); }

/* A lock-free store, so that a signal handler may call it. */
void tf_stop(void) { atomic_store(&stopped, true); }
void tf_resume(void) { atomic_store(&stopped, false); }
bool tf_stopped(void) { return atomic_load(&stopped); }
