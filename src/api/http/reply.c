#include "api/http/reply.h"

#include <string.h>

#include "tfplugin6/json.h"
#include "tfplugin6/text.h"

enum { LONGEST_PAGE_EXCERPT = 200, LONGEST_MESSAGE = 2000 };

/* This comes before any other edit, since a secret that is cut or respaced is no longer found. */
static const char *masked(tf_arena *arena, const char *text, size_t length) {
    const size_t enough = 64 << 10;
    return tf_text_for_display(arena,
                               tf_copy_bytes(arena, text, length < enough ? length : enough));
}

static const char *shortened(tf_arena *arena, const char *text, size_t longest) {
    return strlen(text) <= longest ? text : tf_format(arena, "%.*s...", (int)longest, text);
}

/* The words of a page from a proxy or a gateway, without tags, on one line. */
static const char *page_excerpt(tf_arena *arena, const char *page) {
    size_t length = strlen(page);
    char *words = tf_alloc(arena, length + 1, 1);
    size_t count = 0;
    bool in_tag = false;
    for (size_t i = 0; i < length; i++) {
        in_tag |= page[i] == '<';
        if (!in_tag && (unsigned char)page[i] > ' ')
            words[count++] = page[i];
        else if (count && words[count - 1] != ' ')
            words[count++] = ' ';
        in_tag &= page[i] != '>';
    }
    return shortened(arena, tf_text_trim(arena, words), LONGEST_PAGE_EXCERPT);
}

static const char *stated_message(const tf_value *body) {
    static const char *const keys[] = {"error_description", "message", "error"};
    for (size_t i = 0; i < TF_COUNT(keys); i++)
        if (!tf_text_is_empty(tf_text(tf_get(body, keys[i])))) return tf_get(body, keys[i])->text;
    return NULL;
}

static spot_status status_of(long code) {
    if (code == 400 || code == 422) return SPOT_INVALID;
    if (code == 401) return SPOT_SIGNED_OUT;
    if (code == 403) return SPOT_DENIED;
    if (code == 409) return SPOT_CONFLICT;
    if (code == 408 || code == 429 || (code >= 500 && code != 501)) return SPOT_TRANSIENT;
    return SPOT_FAILED;
}

spot_result spot_read_reply(tf_arena *arena, long code, const char *body, size_t length) {
    tf_json_error error = {0};
    const tf_value *json = length ? tf_json_read(&error, arena, body, length) : &tf_null;
    spot_result result;
    if (code / 100 == 2 && json) {
        result = spot_success(json);
    } else if (code / 100 == 2) {
        /* A garbled reply may be whole next time; one past a limit will not be. */
        bool garbled = error.code == TF_JSON_MALFORMED;
        result = spot_failure(arena, garbled ? SPOT_TRANSIENT : SPOT_FAILED, "the reply %s",
                              error.phrase);
        result.maybe_acted = true;
    } else {
        const char *message = json ? stated_message(json) : NULL;
        message = message
                      ? shortened(arena, masked(arena, message, strlen(message)), LONGEST_MESSAGE)
                      : page_excerpt(arena, masked(arena, body, length));
        result = spot_failure(arena, status_of(code), "HTTP %ld%s%s", code, *message ? ": " : "",
                              message);
        result.body = json ? json : &tf_null;
        result.maybe_acted = code >= 500;
    }
    result.code = code;
    return result;
}
