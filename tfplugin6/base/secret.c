/* Masks secrets in text that users see, since a server may quote a token back in an error. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "tfplugin6/buffer.h"
#include "tfplugin6/text.h"

/* Masking anything shorter would shred ordinary words. */
enum { SHORTEST_SECRET = 8, SHORTEST_BEGINNING = 40 };

typedef struct secret {
    struct secret *next;
    size_t length;
    char text[];
} secret;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static secret *secrets;

/* The length of the escape for `wanted` that starts at `text`, in JSON, HTML or a URL; or 0. */
static size_t escape_length(const char *text, char wanted) {
    static const struct {
        char character;
        const char *escape;
    } named[] = {{'&', "&amp;"},   {'<', "&lt;"}, {'>', "&gt;"},  {'"', "&quot;"},
                 {'\'', "&apos;"}, {'"', "\\\""}, {'\\', "\\\\"}, {'/', "\\/"},
                 {'\n', "\\n"},    {'\r', "\\r"}, {'\t', "\\t"}};
    if (!*text || !strchr("&\\%", *text)) return 0;
    for (size_t i = 0; i < TF_COUNT(named); i++)
        if (named[i].character == wanted && tf_text_starts_with(text, named[i].escape))
            return strlen(named[i].escape);
    char numbered[64], *rest;
    unsigned code = (unsigned char)wanted;
    (void)snprintf(numbered, sizeof numbered, "\\u%04x %%%02x &#x%02x; &#%u; &#%03u;", code, code,
                   code, code, code);
    for (char *each = strtok_r(numbered, " ", &rest); each; each = strtok_r(NULL, " ", &rest))
        if (strncasecmp(text, each, strlen(each)) == 0) return strlen(each);
    return 0;
}

/* How much of `text` is the secret, however it is escaped. A server may cut what it quotes, so a
 * long enough beginning counts too. */
static size_t match_length(const char *text, const secret *hidden) {
    size_t at = 0, matched = 0;
    for (; matched < hidden->length; matched++) {
        size_t step = escape_length(text + at, hidden->text[matched]);
        bool is_literal = text[at] == hidden->text[matched];
        /* The secret itself may hold what looks like an escape. */
        if (step && is_literal && strncmp(text + at, hidden->text + matched, step) == 0) step = 1;
        if (!step && !is_literal) break;
        at += step ? step : 1;
    }
    return matched == hidden->length || matched >= SHORTEST_BEGINNING ? at : 0;
}

static size_t longest_secret_at(const char *text) {
    size_t longest = 0;
    for (const secret *each = secrets; each; each = each->next) {
        size_t length = match_length(text, each);
        if (length > longest) longest = length;
    }
    return longest;
}

/* A terminal acts on control characters, and reorders text at Unicode's direction marks. */
static bool is_unsafe(const char *character, size_t size) {
    const unsigned char *at = (const unsigned char *)character;
    if (size == 1) return (at[0] < ' ' && at[0] != '\n' && at[0] != '\t') || at[0] == 0x7F;
    if (size == 2) return (at[0] == 0xC2 && at[1] < 0xA0) || (at[0] == 0xD8 && at[1] == 0x9C);
    if (size != 3) return false;
    unsigned code = (at[0] & 0x0FU) << 12 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
    return code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void tf_secret_add(const char *text) {
    size_t length = strlen(text);
    if (length < SHORTEST_SECRET) return;
    pthread_mutex_lock(&lock);
    const secret *known = secrets;
    while (known && strcmp(known->text, text) != 0) known = known->next;
    if (!known) {
        secret *added = tf_must(malloc(sizeof(secret) + length + 1));
        *added = (secret){.next = secrets, .length = length};
        memcpy(added->text, text, length + 1);
        secrets = added;
    }
    pthread_mutex_unlock(&lock);
}

char *tf_text_for_display(tf_arena *arena, const char *text) {
    tf_buffer shown = {.limit = SIZE_MAX / 2};
    const char *end = text + strlen(text);
    pthread_mutex_lock(&lock);
    while (text < end) {
        size_t hidden = longest_secret_at(text);
        size_t size = tf_utf8_character_length(text, (size_t)(end - text));
        if (hidden)
            tf_buffer_add(&shown, "[redacted]");
        else if (!size || is_unsafe(text, size))
            tf_buffer_add(&shown, "\xEF\xBF\xBD");
        else
            tf_buffer_append(&shown, text, size);
        text += hidden ? hidden : size ? size : 1;
    }
    pthread_mutex_unlock(&lock);
    return tf_buffer_finish(&shown, arena);
}
