/* The main thread accepts calls, and hands them to the workers. */
#include "server/server.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/out_of_memory.h"
#include "platform/process.h"
#include "server/endpoint.h"
#include "server/stream.h"
#include "server/workers.h"
#include "tfplugin6/clock.h"
#include "tfplugin6/platform.h"

/* The CLI kills a plugin that takes over 2 s to shut down. */
enum { PARENT_CHECK_MILLIS = 200, SHUTDOWN_GRACE_MILLIS = 1500, RESERVE_BYTES = 4 << 20 };

typedef struct server server;

/* Room for one call. It is used again and again, since a completion queue is costly to make. */
typedef struct slot {
    tf_job job;
    struct slot *next, *next_free;
    server *owner;
    tf_stream stream;
} slot;

struct server {
    const tf_service *service;
    grpc_server *grpc;
    grpc_completion_queue *arrivals;
    tf_workers *workers;
    atomic_bool shutting_down;
    slot *slots;
    pthread_mutex_t lock; /* Guards `free_slots`. */
    slot *free_slots;
};

/* These are global because tf_must has no context. */
static atomic_int running_calls, calls_out_of_memory;
static void *_Atomic reserve;

/* Dying now would lose the objects that other calls are making. They are told to stop, and get the
 * reserve to do it with. */
static void let_other_calls_finish(void) {
    const int longest_wait_in_tenths = 900;
    free(atomic_exchange(&reserve, NULL));
    tf_stop();
    atomic_fetch_add(&calls_out_of_memory, 1);
    int tenths = 0;
    do nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    while (atomic_load(&running_calls) > atomic_load(&calls_out_of_memory) &&
           ++tenths < longest_wait_in_tenths);
}

static atomic_bool interrupted;

/* Ctrl-C reaches the whole process group. Dying of it would lose the object being made, so it only
 * stops reads and waits. The CLI sends StopProvider too, but not while it is still planning. */
static void on_interrupt(void) {
    atomic_store(&interrupted, true);
    tf_stop();
}

static void begin_shutdown(server *self) {
    if (atomic_exchange(&self->shutting_down, true)) return;
    tf_stop();
    grpc_server_shutdown_and_notify(self->grpc, self->arrivals, self);
}

static void serve(tf_job *job) {
    slot *call = (slot *)job;
    server *self = call->owner;
    atomic_fetch_add(&running_calls, 1);
    bool shutdown = tf_stream_serve(&call->stream, self->service);
    atomic_fetch_sub(&running_calls, 1);
    tf_stream_release(&call->stream);
    if (shutdown && !self->service->debug_address) begin_shutdown(self);
    pthread_mutex_lock(&self->lock);
    call->next_free = self->free_slots;
    self->free_slots = call;
    pthread_mutex_unlock(&self->lock);
}

static slot *take_slot(server *self) {
    pthread_mutex_lock(&self->lock);
    slot *taken = self->free_slots;
    if (taken) self->free_slots = taken->next_free;
    pthread_mutex_unlock(&self->lock);
    if (taken) return taken;

    taken = tf_must(malloc(sizeof *taken));
    *taken = (slot){.job.run = serve,
                    .next = self->slots,
                    .owner = self,
                    .stream.queue = grpc_completion_queue_create_for_pluck(NULL)};
    self->slots = taken;
    return taken;
}

static void await_call(server *self) {
    slot *next = take_slot(self);
    tf_stream *stream = &next->stream;
    tf_stream_reset(stream);
    grpc_server_request_call(self->grpc, &stream->call, &stream->details, &stream->metadata,
                             stream->queue, self->arrivals, next);
}

static gpr_timespec in_millis(int64_t span) {
    return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_millis(span, GPR_TIMESPAN));
}

/* A request to stop must not queue behind the calls that it is to stop. */
static void start_call(server *self, slot *call) {
    if (tf_stream_asks_to_stop(&call->stream)) tf_stop();
    if (!tf_workers_submit(self->workers, &call->job)) serve(&call->job);
}

/* False if calls were still running when the time to shut down ran out. */
static bool accept_calls(server *self) {
    gpr_timespec give_up = gpr_inf_future(GPR_CLOCK_MONOTONIC);
    bool awaiting = true, finished = false;
    await_call(self);
    while (awaiting || !finished || tf_workers_unfinished(self->workers)) {
        int64_t timeout = finished ? 1 : PARENT_CHECK_MILLIS;
        grpc_event event = grpc_completion_queue_next(self->arrivals, in_millis(timeout), NULL);
        if (event.type == GRPC_OP_COMPLETE && event.tag == self) {
            finished = true;
        } else if (event.type == GRPC_OP_COMPLETE && event.success) {
            start_call(self, event.tag);
            await_call(self);
        } else if (event.type == GRPC_OP_COMPLETE) {
            tf_stream_release(&((slot *)event.tag)->stream);
            awaiting = false;
            give_up = in_millis(SHUTDOWN_GRACE_MILLIS);
        }
        if (self->service->debug_address ? atomic_load(&interrupted) : tf_parent_is_gone())
            begin_shutdown(self);
        if (gpr_time_cmp(in_millis(0), give_up) > 0) return false;
    }
    return true;
}

static void destroy_queue(grpc_completion_queue *queue) {
    grpc_completion_queue_shutdown(queue);
    grpc_completion_queue_destroy(queue);
}

static void free_slots(server *self) {
    for (slot *each = self->slots, *next; each; each = next) {
        next = each->next;
        destroy_queue(each->stream.queue);
        free(each);
    }
}

static grpc_server *create_grpc_server(void) {
    /* The size limit is ours to enforce, so that it can be a diagnostic. */
    grpc_arg settings[] = {
        {.type = GRPC_ARG_INTEGER, .key = GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, .value.integer = -1},
        {.type = GRPC_ARG_INTEGER, .key = GRPC_ARG_ENABLE_CHANNELZ, .value.integer = 0},
        {.type = GRPC_ARG_INTEGER, .key = GRPC_ARG_HTTP2_BDP_PROBE, .value.integer = 0},
    };
    return grpc_server_create(&(grpc_channel_args){TF_COUNT(settings), settings}, NULL);
}

int tf_server_run(const tf_service *service) {
    if (!service->debug_address && !tf_launched_by_cli()) return 1;
    server self = {
        .service = service, .workers = tf_workers_new(), .lock = PTHREAD_MUTEX_INITIALIZER};
    tf_watch_parent();
    tf_handle_signals(on_interrupt);
    reserve = tf_must(malloc(RESERVE_BYTES));
    tf_before_out_of_memory_exit = let_other_calls_finish;
    /* gRPC's tracing would print messages, and so tokens. */
    tf_set_variable("GRPC_TRACE", NULL);
    grpc_init();
    self.grpc = create_grpc_server();
    self.arrivals = grpc_completion_queue_create_for_next(NULL);
    grpc_server_register_completion_queue(self.grpc, self.arrivals, NULL);

    tf_arena *arena = tf_arena_new();
    tf_endpoint endpoint;
    bool opened = tf_endpoint_open(&endpoint, arena, self.grpc, service->debug_address);
    if (opened) {
        grpc_server_start(self.grpc);
        tf_endpoint_announce(&endpoint);
        bool drained = accept_calls(&self);
        tf_remove_listen_address(&endpoint.listening, arena);
        if (!drained) _Exit(0);
    }
    tf_workers_free(self.workers);
    free_slots(&self);
    free(atomic_exchange(&reserve, NULL));
    tf_arena_free(arena);
    grpc_server_destroy(self.grpc);
    destroy_queue(self.arrivals);
    grpc_shutdown_blocking();
    return opened ? 0 : 1;
}
