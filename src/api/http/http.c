#include "api/http/http.h"

#include <curl/curl.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/client_parts.h"
#include "api/http/outage.h"
#include "api/http/reply.h"
#include "api/http/retry.h"
#include "api/http/trust.h"
#include "api/http/url.h"
#include "tfplugin6/buffer.h"
#include "tfplugin6/log.h"
#include "tfplugin6/text.h"

enum { LARGEST_REPLY = 64 << 20, STOP_CHECK_MILLIS = 100 };
#define LONGEST_REQUEST TF_MINUTE

/* A multi handle keeps its open connections from one request to the next. */
typedef struct connection {
    struct connection *next;
    CURLM *multi;
} connection;

struct spot_http {
    pthread_mutex_t lock; /* Guards the rest. */
    connection *idle;
    X509_STORE *roots;    /* NULL until the first TLS connection. */
    struct curl_blob pem; /* The same, once a cluster is reached through an https:// proxy. */
};

spot_http *spot_http_new(void) {
    spot_http *http = tf_must(calloc(1, sizeof *http));
    pthread_mutex_init(&http->lock, NULL);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return http;
}

void spot_http_free(spot_http *http) {
    for (connection *each = http->idle, *next; each; each = next) {
        next = each->next;
        curl_multi_cleanup(each->multi);
        free(each);
    }
    X509_STORE_free(http->roots);
    free(http->pem.data);
    curl_global_cleanup();
    free(http);
}

static connection *take_connection(spot_http *http) {
    pthread_mutex_lock(&http->lock);
    connection *taken = http->idle;
    if (taken) http->idle = taken->next;
    pthread_mutex_unlock(&http->lock);
    if (taken) return taken;
    taken = tf_must(calloc(1, sizeof *taken));
    taken->multi = tf_must(curl_multi_init());
    return taken;
}

static void return_connection(spot_http *http, connection *used) {
    pthread_mutex_lock(&http->lock);
    used->next = http->idle;
    http->idle = used;
    pthread_mutex_unlock(&http->lock);
}

/* Parsing the roots costs more than start-up does, so all connections share one store. */
static CURLcode use_shared_roots(CURL *easy, void *tls_context, void *context) {
    (void)easy;
    spot_http *http = context;
    pthread_mutex_lock(&http->lock);
    if (!http->roots) http->roots = spot_load_trusted_roots();
    SSL_CTX_set1_cert_store(tls_context, http->roots);
    pthread_mutex_unlock(&http->lock);
    return CURLE_OK;
}

/* That callback cannot tell a proxy from the cluster behind it, which has a CA of its own. */
static struct curl_blob *roots_as_pem(spot_http *http) {
    pthread_mutex_lock(&http->lock);
    if (!http->roots) http->roots = spot_load_trusted_roots();
    if (!http->pem.data) http->pem.data = spot_roots_as_pem(&http->pem.len, http->roots);
    pthread_mutex_unlock(&http->lock);
    return &http->pem;
}

typedef struct {
    CURL *easy;
    tf_buffer reply;
    bool connected; /* From then on the request may have left. */
    bool is_write, refused_resend;
    const char *proxy;
    tf_millis real_time_allowed;
    char error[CURL_ERROR_SIZE];
} transfer;

static size_t on_reply_bytes(char *bytes, size_t size, size_t count, void *reply) {
    return tf_buffer_append(reply, bytes, size * count) ? size * count : 0;
}

/* When a reused connection dies, libcurl sends the request again on a new one, and says nothing.
 * For a write, that would hide that the first copy may have been carried out. */
// NOLINTNEXTLINE(readability-non-const-parameter): libcurl fixes the signature.
static int on_connected(void *context, char *peer, char *local, int peer_port, int local_port) {
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    transfer *work = context;
    work->refused_resend = work->connected && work->is_write;
    work->connected = true;
    return work->refused_resend ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static struct curl_slist *headers_of(tf_arena *arena, const spot_http_request *request) {
    struct curl_slist *headers = curl_slist_append(NULL, "Accept: application/json");
    headers = curl_slist_append(headers, "Expect:");
    if (request->bearer)
        headers = curl_slist_append(headers,
                                    tf_format(arena, "Authorization: Bearer %s", request->bearer));
    if (request->body)
        headers =
            curl_slist_append(headers, tf_format(arena, "Content-Type: %s", request->content_type));
    return tf_must(headers);
}

static void set_options(transfer *work, const spot_api *api, const spot_http_request *request) {
    CURL *easy = work->easy;
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->body) curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "terraform-provider-spot/" SPOT_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PROXY, work->proxy);
    curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(easy, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, NULL);
    curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, NULL);
    if (request->ca_pem && tf_text_starts_with(work->proxy, "https://"))
        curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO_BLOB, roots_as_pem(api->client->http));
    if (request->ca_pem && !*request->ca_pem) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
    } else if (request->ca_pem) {
        /* libcurl compares this when it reuses a connection, which it would not do for a store. */
        struct curl_blob ca = {(void *)request->ca_pem, strlen(request->ca_pem), CURL_BLOB_COPY};
        curl_easy_setopt(easy, CURLOPT_CAINFO_BLOB, &ca);
    }
    curl_easy_setopt(easy, CURLOPT_SSL_CTX_FUNCTION, request->ca_pem ? NULL : use_shared_roots);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise a stop would wait for a hung name lookup. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS,
                     (long)spot_real_time_left(api, 10 * TF_SECOND));
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)work->real_time_allowed);
    curl_easy_setopt(easy, CURLOPT_MAXFILESIZE, (long)LARGEST_REPLY);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_reply_bytes);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &work->reply);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, work);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, work->error);
}

static CURLcode perform(transfer *work, const spot_api *api, const spot_http_request *request) {
    connection *pooled = take_connection(api->client->http);
    CURLcode outcome = CURLE_ABORTED_BY_CALLBACK;
    work->easy = tf_must(curl_easy_init());
    struct curl_slist *headers = headers_of(api->arena, request);
    curl_easy_setopt(work->easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(work->easy, CURLOPT_SSL_CTX_DATA, api->client->http);
    set_options(work, api, request);
    curl_multi_add_handle(pooled->multi, work->easy);
    while (!tf_stopped() || api->ignore_cancel || (request->finish_once_sent && work->connected)) {
        int running, queued;
        if (curl_multi_perform(pooled->multi, &running) != CURLM_OK) tf_must(NULL);
        const CURLMsg *done = curl_multi_info_read(pooled->multi, &queued);
        if (done) {
            outcome = done->data.result;
            break;
        }
        curl_multi_poll(pooled->multi, NULL, 0, STOP_CHECK_MILLIS, NULL);
    }
    curl_multi_remove_handle(pooled->multi, work->easy);
    curl_slist_free_all(headers);
    return_connection(api->client->http, pooled);
    return outcome;
}

static const char *header_value(CURL *easy, const char *name) {
    struct curl_header *header;
    return curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value
                                                                                   : "";
}

/* A date is measured from the server's own Date, since our clock may be off. */
static tf_millis retry_after(tf_arena *arena, CURL *easy) {
    const long longest = 24L * 60 * 60;
    const char *text = tf_copy_text(arena, header_value(easy, "Retry-After"));
    char *end;
    long seconds = strtol(text, &end, 10);
    if (*end) {
        time_t then = curl_getdate(text, NULL),
               now = curl_getdate(header_value(easy, "Date"), NULL);
        seconds = then < 0 ? 0 : (long)(then - (now < 0 ? time(NULL) : now));
    }
    return seconds < 0 ? 0 : (seconds > longest ? longest : seconds) * TF_SECOND;
}

static spot_result result_of_error(tf_arena *arena, const transfer *work, CURLcode outcome,
                                   const spot_http_request *request) {
    const char *cause = *work->error ? work->error : curl_easy_strerror(outcome);
    long proxy_code = 0;
    curl_easy_getinfo(work->easy, CURLINFO_HTTP_CONNECTCODE, &proxy_code);
    if (work->refused_resend)
        return spot_failure(arena, SPOT_TRANSIENT, "the connection closed before the reply came");
    if (outcome == CURLE_ABORTED_BY_CALLBACK) return spot_interrupted();
    if (outcome == CURLE_FILESIZE_EXCEEDED || work->reply.overflowed)
        return spot_failure(arena, SPOT_FAILED, "the reply is larger than the limit of 64 MiB");
    if (outcome == CURLE_PEER_FAILED_VERIFICATION && request->ca_pem)
        return spot_failure(
            arena, SPOT_FAILED, "its certificate is not from the cluster's CA%s (%s)",
            tf_text_starts_with(work->proxy, "https://") ? ", or the proxy's is not trusted" : "",
            cause);
    if (outcome == CURLE_PEER_FAILED_VERIFICATION)
        return spot_failure(arena, SPOT_FAILED,
                            "the server's certificate was refused (%s). If it comes from a private "
                            "CA, name that CA's file in SSL_CERT_FILE",
                            cause);
    if (proxy_code / 100 == 4 && proxy_code != 429)
        return spot_failure(arena, SPOT_FAILED,
                            "the proxy in HTTPS_PROXY refused the connection with HTTP %ld",
                            proxy_code);
    return spot_failure(arena, SPOT_TRANSIENT, "%s", cause);
}

static spot_result result_of_reply(tf_arena *arena, const transfer *work) {
    long code = 0;
    curl_easy_getinfo(work->easy, CURLINFO_RESPONSE_CODE, &code);
    if (code / 100 == 3)
        return spot_failure(arena, SPOT_FAILED,
                            "HTTP %ld, a redirect to \"%.200s\". Redirects are not followed, since "
                            "credentials would go with them",
                            code, tf_text_for_display(arena, header_value(work->easy, "Location")));
    spot_result result = spot_read_reply(arena, code, work->reply.data, work->reply.length);
    result.retry_after = retry_after(arena, work->easy);
    return result;
}

static spot_result exchange(const spot_api *api, const spot_http_request *request,
                            const char *proxy, tf_millis time_allowed) {
    /* A create gets its full time whatever the deadline: only its answer says what it made. */
    transfer work = {.reply.limit = LARGEST_REPLY,
                     .is_write = strcmp(request->method, "GET") != 0,
                     .proxy = proxy,
                     .real_time_allowed = request->finish_once_sent
                                              ? spot_real_time_left(&(spot_api){0}, LONGEST_REQUEST)
                                              : spot_real_time_left(api, time_allowed)};
    tf_millis began = tf_now();
    CURLcode outcome = perform(&work, api, request);
    spot_result result = outcome == CURLE_OK ? result_of_reply(api->arena, &work)
                                             : result_of_error(api->arena, &work, outcome, request);
    if (outcome != CURLE_OK) result.maybe_acted = work.connected;
    curl_easy_cleanup(work.easy);
    tf_buffer_free(&work.reply);

    /* Bodies and headers are never logged: they hold tokens, webhooks and user data. */
    tf_log(TF_LOG_DEBUG, "%s %s: HTTP %ld in %lld ms", request->method, request->url, result.code,
           (long long)(tf_now() - began));
    bool about_the_request = spot_is_refusal(result) || result.status == SPOT_CONFLICT ||
                             result.status == SPOT_CANCELLED;
    if (result.status != SPOT_OK && !about_the_request)
        result.message =
            tf_format(api->arena, "%s %s: %s", request->method, request->url, result.message);
    return result;
}

spot_result spot_http_send(const spot_api *api, const spot_http_request *request) {
    const char *proxy = spot_proxy_for(api->arena, request->url);
    if (!proxy)
        return spot_failure(
            api->arena, SPOT_FAILED,
            "HTTPS_PROXY is not a URL such as http://user:password@host:port. In the user and "
            "the password, write characters such as @, / and # as %%40, %%2F and %%23");
    /* A cluster's own API says 429 for a disruption budget, which is no outage. */
    spot_permit permit = {.time_allowed = LONGEST_REQUEST};
    if (!request->ca_pem) {
        spot_result admitted = spot_outage_admit(&permit, api, request->method, request->url);
        if (admitted.status != SPOT_OK) return admitted;
    }
    return spot_outage_report(&permit, api, exchange(api, request, proxy, permit.time_allowed));
}
