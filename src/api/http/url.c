#include "api/http/url.h"

#include <curl/curl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tfplugin6/text.h"

typedef struct {
    const char *scheme, *host, *port; /* An IPv6 host has no brackets. */
    bool has_extras;
} url_parts;

static char *part_of(tf_arena *arena, CURLU *url, CURLUPart which) {
    char *part = NULL;
    curl_url_get(url, which, &part, CURLU_DEFAULT_PORT);
    char *copy = tf_copy_text(arena, part);
    curl_free(part);
    return copy;
}

static bool split_url(url_parts *parts, tf_arena *arena, const char *text) {
    CURLU *url = tf_must(curl_url());
    bool parsed = curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK;
    char *host = part_of(arena, url, CURLUPART_HOST);
    if (host && *host == '[') *strchr(++host, ']') = '\0';
    *parts = (url_parts){.scheme = part_of(arena, url, CURLUPART_SCHEME),
                         .host = host,
                         .port = part_of(arena, url, CURLUPART_PORT),
                         .has_extras = part_of(arena, url, CURLUPART_USER) || strpbrk(text, "?#")};
    curl_url_cleanup(url);
    return parsed && parts->host && parts->port;
}

typedef struct {
    unsigned char bytes[16];
    long bits;
} address;

static bool read_address(address *out, const char *text) {
    ASN1_OCTET_STRING *parsed = a2i_IPADDRESS(text);
    if (!parsed) return false;
    out->bits = 8 * ASN1_STRING_length(parsed);
    memcpy(out->bytes, ASN1_STRING_get0_data(parsed), (size_t)ASN1_STRING_length(parsed));
    ASN1_OCTET_STRING_free(parsed);
    return true;
}

/* `network` is an address, with or without "/bits". */
static bool is_in_network(tf_arena *arena, const char *host, const char *network) {
    size_t length = strcspn(network, "/");
    address ours, theirs;
    if (!read_address(&ours, host) || !read_address(&theirs, tf_copy_bytes(arena, network, length)))
        return false;
    long bits = network[length] ? strtol(network + length + 1, NULL, 10) : theirs.bits;
    if (ours.bits != theirs.bits || bits < 0 || bits > ours.bits) return false;
    for (long bit = 0; bit < bits; bit++)
        if ((ours.bytes[bit / 8] ^ theirs.bytes[bit / 8]) & (0x80 >> bit % 8)) return false;
    return true;
}

static bool is_loopback(tf_arena *arena, const char *host) {
    return strcasecmp(host, "localhost") == 0 || is_in_network(arena, host, "127.0.0.0/8") ||
           is_in_network(arena, host, "::1");
}

const char *spot_base_url(const char **problem, tf_arena *arena, const char *text) {
    char *url = tf_text_trim(arena, text);
    url_parts parts;
    *problem = NULL;
    if (!split_url(&parts, arena, url) ||
        !(tf_text_equal(parts.scheme, "https") || tf_text_equal(parts.scheme, "http")))
        *problem = "is not a URL that starts with https://";
    else if (parts.has_extras)
        *problem = "must not hold a user name, a query or a fragment";
    else if (tf_text_equal(parts.scheme, "http") && !is_loopback(arena, parts.host))
        *problem = tf_format(arena,
                             "is plain http to %s, which would expose the token. Use https; plain "
                             "http is for loopback only",
                             parts.host);
    if (*problem) return NULL;
    for (size_t end = strlen(url); url[end - 1] == '/'; end--) url[end - 1] = '\0';
    return url;
}

bool spot_is_name(const char *text) {
    size_t length = text ? strlen(text) : 0;
    return length && length <= 253 &&
           strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789.-") == length &&
           !strchr(".-", text[0]) && !strchr(".-", text[length - 1]);
}

bool spot_is_label(const char *text) {
    return spot_is_name(text) && strlen(text) <= 63 && !strchr(text, '.');
}

const char *spot_url_escape(tf_arena *arena, const char *text) {
    char *escaped = tf_must(curl_easy_escape(NULL, text, 0));
    const char *copy = tf_copy_text(arena, escaped);
    curl_free(escaped);
    return copy;
}

/* "x.com" covers itself and its subdomains; ".x.com" and "*.x.com" only the subdomains. */
static bool entry_covers(tf_arena *arena, char *entry, const url_parts *target) {
    if (strcmp(entry, "*") == 0 || is_in_network(arena, target->host, entry)) return true;
    char *port = strrchr(entry, ':');
    if (port) {
        if (strcmp(port + 1, target->port) != 0) return false;
        *port = '\0';
    }
    if (*entry == '[') entry = tf_copy_bytes(arena, entry + 1, strcspn(entry + 1, "]"));
    if (tf_text_starts_with(entry, "*.")) entry++;
    size_t length = strlen(entry), host_length = strlen(target->host);
    if (!length || length > host_length) return false;
    const char *tail = target->host + host_length - length;
    return strcasecmp(tail, entry) == 0 &&
           (tail == target->host || *entry == '.' || tail[-1] == '.');
}

static const char *either_variable(const char *upper, const char *lower) {
    const char *value = tf_text_is_empty(getenv(upper)) ? getenv(lower) : getenv(upper);
    return value ? value : "";
}

static bool is_proxy_url(tf_arena *arena, const char *text) {
    static const char *const schemes[] = {"http",    "https",  "socks4",
                                          "socks4a", "socks5", "socks5h"};
    CURLU *url = tf_must(curl_url());
    bool parsed = curl_url_set(url, CURLUPART_URL, text,
                               CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME) == CURLUE_OK;
    const char *scheme = part_of(arena, url, CURLUPART_SCHEME),
               *path = part_of(arena, url, CURLUPART_PATH);
    curl_url_cleanup(url);
    /* A / or # in a password ends the authority early, and makes a host of the user's name. */
    if (!parsed || (path && path[1]) || strpbrk(text, "?#")) return false;
    for (size_t i = 0; i < TF_COUNT(schemes); i++)
        if (tf_text_equal(scheme, schemes[i])) return true;
    return false;
}

const char *spot_proxy_for(tf_arena *arena, const char *url) {
    const char *proxy = either_variable("HTTPS_PROXY", "https_proxy");
    url_parts target;
    if (!*proxy || !split_url(&target, arena, url) || is_loopback(arena, target.host)) return "";
    char *entries = tf_copy_text(arena, either_variable("NO_PROXY", "no_proxy")), *rest;
    for (char *entry = strtok_r(entries, ", ", &rest); entry; entry = strtok_r(NULL, ", ", &rest))
        if (entry_covers(arena, entry, &target)) return "";
    return is_proxy_url(arena, proxy) ? proxy : NULL;
}
