/* Worker threads, made on demand. When there is no thread or memory for another, jobs queue. */
#ifndef TFPLUGIN6_SERVER_WORKERS_H
#define TFPLUGIN6_SERVER_WORKERS_H

#include <stdbool.h>

/* The caller owns a job, and puts this first in a larger struct. */
typedef struct tf_job {
    struct tf_job *next;
    void (*run)(struct tf_job *job);
} tf_job;

typedef struct tf_workers tf_workers;

/* The caller owns the workers. Freeing them waits for every job. */
tf_workers *tf_workers_new(void);
void tf_workers_free(tf_workers *workers);

/* False if there is no worker at all, and none can be made. */
bool tf_workers_submit(tf_workers *workers, tf_job *job);
/* Jobs that are queued or running. */
int tf_workers_unfinished(tf_workers *workers);

#endif
