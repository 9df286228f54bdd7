#include "api/cluster/batch.h"

#include <pthread.h>
#include <stdatomic.h>

#include "api/cluster/pods.h"
#include "api/http/retry.h"

enum { MOST_IN_FLIGHT = 16, TRIES = 3 };

typedef struct {
    size_t count;
    spot_batch_request *send;
    void *context;
    spot_result *results;
    atomic_size_t next;
    atomic_int width;
    _Atomic tf_millis paused_until;
} batch;

typedef struct {
    batch *all;
    int number;
    spot_api api; /* With an arena of its own. */
    pthread_t thread;
} worker;

/* All the requests that one overload refuses halve the width once between them. */
static void slow_down(batch *all, spot_result result) {
    tf_millis now = tf_now(),
              pause = result.retry_after > TF_SECOND ? result.retry_after : TF_SECOND;
    if (atomic_exchange(&all->paused_until, now + pause) <= now) all->width = (all->width + 1) / 2;
}

static spot_result send_one(const worker *self, size_t index) {
    batch *all = self->all;
    spot_backoff backoff = {0};
    for (tf_millis not_before = 0;;) {
        if (not_before < all->paused_until) not_before = all->paused_until;
        if (!spot_sleep_within(&self->api, not_before))
            return tf_stopped() ? spot_interrupted()
                                : spot_failure(self->api.arena, SPOT_CANCELLED, "time ran out");
        spot_api scratch = spot_scratch(&self->api);
        spot_result result =
            spot_result_copy(self->api.arena, all->send(&scratch, index, all->context));
        tf_arena_free(scratch.arena);
        if (result.status != SPOT_TRANSIENT || spot_budget_refusal(result)) return result;
        if (result.code == 429) slow_down(all, result);
        not_before = tf_now() + spot_next_pause(&backoff);
        if (backoff.tries == TRIES || self->number >= all->width) return result;
    }
}

static void *work(void *context) {
    const worker *self = context;
    batch *all = self->all;
    for (size_t index; self->number < all->width && (index = all->next++) < all->count;)
        all->results[index] = send_one(self, index);
    return NULL;
}

spot_result *spot_send_batch(spot_throttle *throttle, const spot_api *api, size_t count,
                             spot_batch_request *send, void *context) {
    batch all = {.count = count,
                 .send = send,
                 .context = context,
                 .results = TF_NEW(api->arena, spot_result, count),
                 .width = throttle->width ? throttle->width : MOST_IN_FLIGHT};
    if (!count) return all.results;
    /* This thread is the first worker, so the batch is sent even if no other can be started. */
    worker workers[MOST_IN_FLIGHT] = {{.all = &all, .api = *api}};
    int started = 1;
    for (; started < all.width && (size_t)started < count; started++) {
        workers[started] = (worker){.all = &all, .number = started, .api = spot_scratch(api)};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0) continue;
        tf_arena_free(workers[started].api.arena);
        break;
    }
    work(&workers[0]);
    for (int i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        tf_arena_merge(api->arena, workers[i].api.arena);
    }
    throttle->width = all.width + (!all.paused_until && all.width < MOST_IN_FLIGHT);
    return all.results;
}
