#include "tfplugin6/text.h"

#include <limits.h>
#include <openssl/evp.h>
#include <stdint.h>
#include <string.h>

#include "base/utf8.h"

bool tf_text_is_empty(const char *text) { return !text || !*text; }

bool tf_text_equal(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

bool tf_text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

char *tf_text_trim(tf_arena *arena, const char *text) {
    static const char space[] = " \t\r\n\v\f";
    text += strspn(text, space);
    size_t length = strlen(text);
    while (length && strchr(space, text[length - 1])) length--;
    return tf_copy_bytes(arena, text, length);
}

char *tf_text_list_add(tf_arena *arena, const char *list, const char *item) {
    return tf_text_is_empty(list) ? tf_copy_text(arena, item)
                                  : tf_format(arena, "%s, %s", list, item);
}

size_t tf_utf8_character_length(const char *bytes, size_t length) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80) return 1;
    size_t size = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    if (at[0] < 0xC0 || at[0] > 0xF4 || size > length) return 0;
    uint32_t code = at[0] & (0xFFU >> (size + 1));
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[size] || code > 0x10FFFF || surrogate ? 0 : size;
}

bool tf_utf8_is_valid(const char *bytes, size_t length) {
    for (size_t at = 0, size; at < length; at += size) {
        size = tf_utf8_character_length(bytes + at, length - at);
        if (!size) return false;
    }
    return true;
}

char *tf_base64_encode(tf_arena *arena, const void *bytes, size_t length) {
    if (length > INT_MAX / 2) tf_must(NULL);
    unsigned char *text = tf_alloc(arena, length / 3 + 2, 4);
    EVP_EncodeBlock(text, bytes, (int)length);
    return (char *)text;
}

char *tf_base64_decode(size_t *length, tf_arena *arena, const char *text) {
    char *standard = tf_alloc(arena, strlen(text) + 4, 1);
    size_t digits = 0;
    for (; *text && *text != '='; text++) {
        if (*text == '\n' || *text == '\r') continue;
        standard[digits++] = (char)(*text == '-' ? '+' : *text == '_' ? '/' : *text);
    }
    if (text[strspn(text, "=\r\n")] || digits % 4 == 1 || digits > INT_MAX / 2) return NULL;
    size_t padded = digits;
    while (padded % 4) standard[padded++] = 'A';
    unsigned char *bytes = tf_alloc(arena, padded + 1, 1);
    if (EVP_DecodeBlock(bytes, (unsigned char *)standard, (int)padded) != (int)(padded / 4 * 3))
        return NULL;
    *length = digits * 3 / 4;
    bytes[*length] = '\0';
    return (char *)bytes;
}
