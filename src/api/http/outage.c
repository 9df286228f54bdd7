#include "api/http/outage.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/client_parts.h"
#include "api/http/retry.h"
#include "tfplugin6/text.h"

/* One broken object or route looks like an outage at first. So this many different requests each
 * get one try of their own, and any that succeeds ends the outage. */
enum { OWN_TRIES = 24 };

/* With no request for this long, what was learnt is out of date. */
#define REMEMBERED_FOR (90 * TF_SECOND)

typedef struct {
    tf_arena *arena; /* NULL while the host is well. */
    tf_millis since, last_failed_at, next_probe_at;
    spot_backoff backoff;
    bool is_probing;
    const char *tried[OWN_TRIES];
    size_t tried_count;
} outage;

struct spot_host {
    struct spot_host *next;
    char *origin;
    char *last_failure;
    tf_millis paused_until; /* From Retry-After. */
    outage down;
};

struct spot_hosts {
    pthread_mutex_t lock; /* Guards every host. */
    spot_host *first;
};

spot_hosts *spot_hosts_new(void) {
    spot_hosts *hosts = tf_must(calloc(1, sizeof *hosts));
    pthread_mutex_init(&hosts->lock, NULL);
    return hosts;
}

static void end_outage(spot_host *host) {
    tf_arena_free(host->down.arena);
    host->down = (outage){0};
}

void spot_hosts_free(spot_hosts *hosts) {
    for (spot_host *each = hosts->first, *next; each; each = next) {
        next = each->next;
        end_outage(each);
        free(each->origin);
        free(each->last_failure);
        free(each);
    }
    free(hosts);
}

static spot_host *host_of(spot_hosts *hosts, const char *url) {
    const char *authority = strstr(url, "//") + 2;
    size_t length = (size_t)(authority - url) + strcspn(authority, "/");
    for (spot_host *each = hosts->first; each; each = each->next)
        if (strlen(each->origin) == length && strncmp(each->origin, url, length) == 0) return each;
    spot_host *added = tf_must(calloc(1, sizeof *added));
    *added = (spot_host){.next = hosts->first, .origin = tf_must(strdup(url))};
    added->origin[length] = '\0';
    hosts->first = added;
    return added;
}

static bool take_own_try(outage *down, const char *request) {
    if (down->tried_count == OWN_TRIES) return false;
    for (size_t i = 0; i < down->tried_count; i++)
        if (tf_text_equal(down->tried[i], request)) return false;
    down->tried[down->tried_count++] = tf_copy_text(down->arena, request);
    return true;
}

static bool may_try(spot_permit *permit, outage *down, const char *request) {
    /* A host that stalls must not hold a request for long past the time at which all give up. */
    const tf_millis shortest = 10 * TF_SECOND, left = down->since + SPOT_RETRY_SPAN - permit->began;
    if (left < permit->time_allowed) permit->time_allowed = left > shortest ? left : shortest;
    if (take_own_try(down, request)) return true;
    permit->is_probe = !down->is_probing && permit->began >= down->next_probe_at;
    down->is_probing |= permit->is_probe;
    return permit->is_probe;
}

spot_result spot_outage_admit(spot_permit *permit, const spot_api *api, const char *method,
                              const char *url) {
    spot_hosts *hosts = api->client->hosts;
    pthread_mutex_lock(&hosts->lock);
    spot_host *host = host_of(hosts, url);
    outage *down = &host->down;
    *permit = (spot_permit){.host = host, .began = tf_now(), .time_allowed = permit->time_allowed};
    if (!down->is_probing && permit->began - down->last_failed_at > REMEMBERED_FOR)
        end_outage(host);

    spot_result result = spot_success(&tf_null);
    bool is_paused = permit->began < host->paused_until;
    /* What must finish despite a stop is rare, and keeps an object from being lost. */
    if (!api->ignore_cancel &&
        (is_paused ||
         (down->arena && !may_try(permit, down, tf_format(api->arena, "%s %s", method, url))))) {
        result = spot_failure(api->arena, SPOT_TRANSIENT, "%s", host->last_failure);
        result.retry_after = is_paused ? host->paused_until - permit->began : 0;
        result.retry_until = down->arena ? down->since + SPOT_RETRY_SPAN : 0;
    }
    pthread_mutex_unlock(&hosts->lock);
    return result;
}

spot_result spot_outage_report(const spot_permit *permit, const spot_api *api, spot_result result) {
    spot_host *host = permit->host;
    if (!host) return result;
    pthread_mutex_lock(&api->client->hosts->lock);
    outage *down = &host->down;
    tf_millis now = tf_now();
    if (permit->is_probe) down->is_probing = false;
    if (result.status == SPOT_TRANSIENT && result.code / 100 != 2) {
        if (!down->arena) *down = (outage){.arena = tf_arena_new(), .since = permit->began};
        if (permit->is_probe || !down->next_probe_at)
            down->next_probe_at = now + spot_next_pause(&down->backoff);
        down->last_failed_at = now;
        if (now + result.retry_after > host->paused_until)
            host->paused_until = now + result.retry_after;
        free(host->last_failure);
        host->last_failure = tf_must(strdup(result.message));
        result.retry_until = down->since + SPOT_RETRY_SPAN;
    } else if (result.status != SPOT_CANCELLED) {
        end_outage(host);
    }
    pthread_mutex_unlock(&api->client->hosts->lock);
    return result;
}
