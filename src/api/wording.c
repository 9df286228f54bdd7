#include "api/wording.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "tfplugin6/text.h"

enum { MOST_NAMED = 20 };

const char *spot_counted(tf_arena *arena, int64_t count, const char *noun) {
    return tf_format(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

void spot_add_phrase(spot_phrases *phrases, const char *format, ...) {
    if (++phrases->count > MOST_NAMED) return;
    va_list arguments;
    va_start(arguments, format);
    phrases->first = tf_text_list_add(phrases->arena, phrases->first,
                                      tf_vformat(phrases->arena, format, arguments));
    va_end(arguments);
}

const char *spot_join_phrases(const spot_phrases *phrases) {
    if (phrases->count <= MOST_NAMED) return phrases->count ? phrases->first : "";
    return tf_format(phrases->arena, "%s, and %" PRId64 " more", phrases->first,
                     phrases->count - MOST_NAMED);
}

bool spot_has_word(const char *text, const char *word) {
    char letters[64] = {0};
    for (size_t count = 0; text && *text && count < sizeof letters - 1; text++)
        if (isalpha((unsigned char)*text)) letters[count++] = (char)tolower((unsigned char)*text);
    return strstr(letters, word);
}
