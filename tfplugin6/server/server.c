/* The main thread accepts calls. Each goes to an idle worker or a new one, so none waits. */
#include "server/server.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/endpoint.h"
#include "server/stream.h"
#include "tfplugin6/clock.h"

/* The CLI kills a plugin that takes over 2 s to shut down. */
enum { PARENT_CHECK_MILLIS = 200, SHUTDOWN_GRACE_MILLIS = 1500, WORKER_STACK = 1 << 20 };

typedef struct server server;

typedef struct worker {
    struct worker *next, *next_idle;
    server *owner;
    pthread_t thread;
    pthread_cond_t wake;
    bool has_call;
    tf_stream stream;
} worker;

struct server {
    const tf_service *service;
    grpc_server *grpc;
    grpc_completion_queue *arrivals;
    pid_t parent;
    atomic_bool shutting_down;
    atomic_int busy_workers; /* gRPC does not count a call whose client has gone. */
    pthread_mutex_t lock;    /* Guards the rest, and each worker's has_call. */
    worker *workers, *idle;
    bool workers_should_exit;
};

static volatile sig_atomic_t signalled;

static void on_signal(int number) {
    (void)number;
    signalled = 1;
    tf_stop();
}

static void on_crash(int number) {
    /* Terraform shows users what follows "panic: ". */
    static const char message[] = "panic: the provider crashed; please report this\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    (void)raise(number);
}

/* Ctrl-C reaches the whole process group. Dying of it would lose the object being made, so it is
 * left to the CLI, which sends StopProvider. SIGTERM may come with no CLI behind it. */
static void handle_signals(bool debugging) {
    struct sigaction ignore = {.sa_handler = SIG_IGN};
    struct sigaction stop = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGINT, debugging ? &stop : &ignore, NULL);
    sigaction(SIGHUP, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < TF_COUNT(crashes); i++) {
        struct sigaction present, crash = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
        /* A sanitizer's own handler says more. */
        if (sigaction(crashes[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(crashes[i], &crash, NULL);
    }
}

static void begin_shutdown(server *self) {
    if (atomic_exchange(&self->shutting_down, true)) return;
    tf_stop();
    grpc_server_shutdown_and_notify(self->grpc, self->arrivals, self);
}

static void *work(void *argument) {
    worker *me = argument;
    server *self = me->owner;
    pthread_mutex_lock(&self->lock);
    while (me->has_call || !self->workers_should_exit) {
        if (!me->has_call) {
            pthread_cond_wait(&me->wake, &self->lock);
            continue;
        }
        pthread_mutex_unlock(&self->lock);
        bool shutdown = tf_stream_serve(&me->stream, self->service);
        tf_stream_release(&me->stream);
        atomic_fetch_sub(&self->busy_workers, 1);
        if (shutdown && !self->service->debug_address) begin_shutdown(self);
        pthread_mutex_lock(&self->lock);
        me->has_call = false;
        me->next_idle = self->idle;
        self->idle = me;
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static worker *take_worker(server *self) {
    pthread_mutex_lock(&self->lock);
    worker *taken = self->idle;
    if (taken) self->idle = taken->next_idle;
    pthread_mutex_unlock(&self->lock);
    if (taken) return taken;

    taken = tf_must(calloc(1, sizeof *taken));
    taken->owner = self;
    taken->next = self->workers;
    taken->stream.queue = grpc_completion_queue_create_for_pluck(NULL);
    self->workers = taken;
    pthread_cond_init(&taken->wake, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    if (pthread_create(&taken->thread, &attributes, work, taken) != 0) tf_must(NULL);
    pthread_attr_destroy(&attributes);
    return taken;
}

static void await_call(server *self) {
    worker *next = take_worker(self);
    tf_stream *stream = &next->stream;
    tf_stream_reset(stream);
    grpc_server_request_call(self->grpc, &stream->call, &stream->details, &stream->metadata,
                             stream->queue, self->arrivals, next);
}

static gpr_timespec in_millis(int64_t span) {
    return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_millis(span, GPR_TIMESPAN));
}

static void start_call(server *self, worker *chosen) {
    pthread_mutex_lock(&self->lock);
    chosen->has_call = true;
    atomic_fetch_add(&self->busy_workers, 1);
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&chosen->wake);
}

/* False if calls were still running when the time to shut down ran out. */
static bool accept_calls(server *self) {
    gpr_timespec give_up = gpr_inf_future(GPR_CLOCK_MONOTONIC);
    bool awaiting = true, finished = false;
    await_call(self);
    while (awaiting || !finished || atomic_load(&self->busy_workers)) {
        int64_t timeout = finished ? 1 : PARENT_CHECK_MILLIS;
        grpc_event event = grpc_completion_queue_next(self->arrivals, in_millis(timeout), NULL);
        if (event.type == GRPC_OP_COMPLETE && event.tag == self) {
            finished = true;
        } else if (event.type == GRPC_OP_COMPLETE && event.success) {
            start_call(self, event.tag);
            await_call(self);
        } else if (event.type == GRPC_OP_COMPLETE) {
            tf_stream_release(&((worker *)event.tag)->stream);
            awaiting = false;
            give_up = in_millis(SHUTDOWN_GRACE_MILLIS);
        }
        if (self->service->debug_address ? signalled : getppid() != self->parent)
            begin_shutdown(self);
        if (gpr_time_cmp(in_millis(0), give_up) > 0) return false;
    }
    return true;
}

static void destroy_queue(grpc_completion_queue *queue) {
    grpc_completion_queue_shutdown(queue);
    grpc_completion_queue_destroy(queue);
}

static void join_workers(server *self) {
    pthread_mutex_lock(&self->lock);
    self->workers_should_exit = true;
    pthread_mutex_unlock(&self->lock);
    for (worker *each = self->workers; each; each = each->next) {
        pthread_cond_signal(&each->wake);
        pthread_join(each->thread, NULL);
    }
    for (worker *each = self->workers, *next; each; each = next) {
        next = each->next;
        destroy_queue(each->stream.queue);
        pthread_cond_destroy(&each->wake);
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
    server self = {.service = service, .parent = getppid(), .lock = PTHREAD_MUTEX_INITIALIZER};
    handle_signals(service->debug_address);
    /* gRPC's tracing would print messages, and so tokens. */
    unsetenv("GRPC_TRACE");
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
        tf_endpoint_remove(&endpoint);
        if (!drained) _exit(0);
        join_workers(&self);
    }
    tf_arena_free(arena);
    grpc_server_destroy(self.grpc);
    destroy_queue(self.arrivals);
    grpc_shutdown_blocking();
    return opened ? 0 : 1;
}
