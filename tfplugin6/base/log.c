#include "tfplugin6/log.h"

#include <cjson/cJSON.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "tfplugin6/clock.h"
#include "tfplugin6/text.h"

/* The CLI takes lines of up to 64 KiB, and escaping can double a message. */
enum { LONGEST_MESSAGE = 16 * 1024 };

static const char *const level_names[] = {"trace", "debug", "info", "warn", "error", "off"};
static size_t threshold;

static void read_threshold(void) {
    const char *wanted = getenv("TF_LOG_PROVIDER");
    if (tf_text_is_empty(wanted)) wanted = getenv("TF_LOG");
    if (!wanted || !*wanted) wanted = "off";
    /* Like the CLI, take any other word (JSON, 1) as trace. */
    for (size_t i = 0; i < TF_COUNT(level_names); i++)
        if (strcasecmp(wanted, level_names[i]) == 0) threshold = i;
}

void tf_log(tf_log_level level, const char *format, ...) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_threshold);
    if (level < threshold) return;

    tf_arena *arena = tf_arena_new();
    va_list arguments;
    va_start(arguments, format);
    char *message = tf_text_for_display(arena, tf_vformat(arena, format, arguments));
    va_end(arguments);
    if (strlen(message) > LONGEST_MESSAGE) {
        message[LONGEST_MESSAGE] = '\0';
        message = tf_text_for_display(arena, message);
    }

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *seconds = tf_timestamp(arena, now.tv_sec);
    cJSON *entry = tf_must(cJSON_CreateObject());
    cJSON_AddStringToObject(entry, "@level", level_names[level]);
    cJSON_AddStringToObject(entry, "@message", message);
    cJSON_AddStringToObject(entry, "@module", "provider");
    cJSON_AddStringToObject(
        entry, "@timestamp",
        tf_format(arena, "%.19s.%06ldZ", seconds ? seconds : "", now.tv_nsec / 1000));
    char *line = tf_must(cJSON_PrintUnformatted(entry));
    (void)fprintf(stderr, "%s\n", line);
    cJSON_free(line);
    cJSON_Delete(entry);
    tf_arena_free(arena);
}
