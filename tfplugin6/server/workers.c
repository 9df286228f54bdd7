#include "server/workers.h"

#include <pthread.h>
#include <stdlib.h>

#include "platform/process.h"
#include "tfplugin6/log.h"
#include "tfplugin6/platform.h"

enum {
    STACK_SIZE = 1 << 20,
    /* What must be left for the calls that are running, when another worker starts. */
    MEMORY_TO_SPARE = 16 << 20,
    MEMORY_TO_SPARE_FOR_EACH = 1 << 20,
    /* Name lookups and the CLI need threads too, so at the limit some are given back. */
    THREADS_TO_SPARE = 4,
};

typedef struct worker {
    struct worker *next;
    pthread_t thread;
} worker;

struct tf_workers {
    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t has_job;
    tf_job *first, **last;
    worker *all;
    int count, most, unfinished; /* `most` is 0 until a limit is met. */
    bool closing;
};

tf_workers *tf_workers_new(void) {
    tf_workers *workers = tf_must(calloc(1, sizeof *workers));
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_job, NULL);
    workers->last = &workers->first;
    return workers;
}

static void take_jobs(void *context) {
    tf_workers *workers = context;
    pthread_mutex_lock(&workers->lock);
    while ((!workers->most || workers->count <= workers->most) &&
           (workers->first || !workers->closing)) {
        tf_job *job = workers->first;
        if (!job) {
            pthread_cond_wait(&workers->has_job, &workers->lock);
            continue;
        }
        workers->first = job->next;
        if (!workers->first) workers->last = &workers->first;
        pthread_mutex_unlock(&workers->lock);
        job->run(job);
        pthread_mutex_lock(&workers->lock);
        workers->unfinished--;
    }
    workers->count--;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->has_job);
}

static void *work(void *workers) {
    tf_run_with_crash_stack(take_jobs, workers);
    return NULL;
}

static bool add_worker(tf_workers *workers) {
    if (workers->count && !tf_memory_is_available(MEMORY_TO_SPARE + (size_t)workers->count *
                                                                        MEMORY_TO_SPARE_FOR_EACH))
        return false;
    worker *added = calloc(1, sizeof *added);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = added && pthread_create(&added->thread, &attributes, work, workers) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        free(added);
        return false;
    }
    added->next = workers->all;
    workers->all = added;
    workers->count++;
    return true;
}

bool tf_workers_submit(tf_workers *workers, tf_job *job) {
    pthread_mutex_lock(&workers->lock);
    bool all_busy = workers->unfinished >= workers->count;
    if (all_busy && !workers->most && !add_worker(workers) && workers->count) {
        workers->most = workers->count > 2 * THREADS_TO_SPARE ? workers->count - THREADS_TO_SPARE
                                                              : (workers->count + 1) / 2;
        tf_log(TF_LOG_WARN,
               "the system has no thread or memory for another call, so %d will run at a time",
               workers->most);
    }
    bool accepted = workers->count > 0;
    if (accepted) {
        job->next = NULL;
        *workers->last = job;
        workers->last = &job->next;
        workers->unfinished++;
    }
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->has_job);
    return accepted;
}

int tf_workers_unfinished(tf_workers *workers) {
    pthread_mutex_lock(&workers->lock);
    int unfinished = workers->unfinished;
    pthread_mutex_unlock(&workers->lock);
    return unfinished;
}

void tf_workers_free(tf_workers *workers) {
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->has_job);
    for (worker *each = workers->all, *next; each; each = next) {
        next = each->next;
        pthread_join(each->thread, NULL);
        free(each);
    }
    free(workers);
}
