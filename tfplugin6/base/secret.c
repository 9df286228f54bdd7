/* Masks secrets in text that users see, since a server may quote a token back in an error. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "tfplugin6/buffer.h"
#include "tfplugin6/text.h"

/* Masking anything shorter would shred ordinary words. */
enum { SHORTEST_SECRET = 8 };

typedef struct secret {
    struct secret *next;
    size_t length;
    char text[];
} secret;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static secret *secrets;

static size_t longest_secret_at(const char *text) {
    size_t longest = 0;
    for (const secret *each = secrets; each; each = each->next)
        if (each->length > longest && strncmp(text, each->text, each->length) == 0)
            longest = each->length;
    return longest;
}

void tf_secret_add(const char *text) {
    size_t length = strlen(text);
    if (length < SHORTEST_SECRET) return;
    pthread_mutex_lock(&lock);
    if (longest_secret_at(text) != length) {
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
        bool control = (unsigned char)*text < ' ' && *text != '\n' && *text != '\t';
        if (hidden)
            tf_buffer_add(&shown, "[redacted]");
        else if (!size || control)
            tf_buffer_add(&shown, "\xEF\xBF\xBD");
        else
            tf_buffer_append(&shown, text, size);
        text += hidden ? hidden : size ? size : 1;
    }
    pthread_mutex_unlock(&lock);
    return tf_buffer_finish(&shown, arena);
}
