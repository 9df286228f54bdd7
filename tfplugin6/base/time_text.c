/* Durations and timestamps, as text. */
#include <string.h>
#include <time.h>

#include "tfplugin6/clock.h"

static bool read_unit(double *millis, const char **text) {
    static const struct {
        const char *name;
        double millis;
    } units[] = {{"ns", 1e-6}, {"us", 1e-3}, {"\xC2\xB5s", 1e-3}, {"\xCE\xBCs", 1e-3},
                 {"ms", 1},    {"s", 1e3},   {"m", 6e4},          {"h", 36e5}};
    for (size_t i = 0; i < TF_COUNT(units); i++) {
        size_t length = strlen(units[i].name);
        if (strncmp(*text, units[i].name, length) != 0) continue;
        *millis = units[i].millis;
        *text += length;
        return true;
    }
    return false;
}

static bool read_amount(double *amount, const char **text) {
    bool any_digit = false;
    *amount = 0;
    for (; **text >= '0' && **text <= '9'; ++*text, any_digit = true)
        *amount = *amount * 10 + (**text - '0');
    if (**text != '.') return any_digit;
    double weight = 1;
    for (++*text; **text >= '0' && **text <= '9'; ++*text, any_digit = true) {
        weight /= 10;
        *amount += weight * (**text - '0');
    }
    return any_digit;
}

bool tf_duration_parse(tf_millis *span, const char *text) {
    const double longest = 9.2e12; /* As in Go: about 290 years. */
    double total = 0;
    if (*text == '+') text++;
    if (!*text) return false;
    if (strcmp(text, "0") == 0) text++;
    while (*text) {
        double amount, unit;
        if (!read_amount(&amount, &text) || !read_unit(&unit, &text)) return false;
        total += amount * unit;
        if (total > longest) return false;
    }
    *span = (tf_millis)(total * 1000 + 500) / 1000;
    return true;
}

char *tf_timestamp(tf_arena *arena, int64_t unix_seconds) {
    const int64_t year_10000 = 253402300800;
    time_t moment = (time_t)unix_seconds;
    struct tm parts;
    char text[32];
    if (unix_seconds < 0 || unix_seconds >= year_10000 || !gmtime_r(&moment, &parts)) return NULL;
    return tf_copy_bytes(arena, text, strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts));
}
