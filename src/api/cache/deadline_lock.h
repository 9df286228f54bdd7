/* A lock that is held through a request. Unlike a mutex, it lets a waiter keep to its deadline. */
#ifndef SPOT_API_CACHE_DEADLINE_LOCK_H
#define SPOT_API_CACHE_DEADLINE_LOCK_H

#include <pthread.h>

#include "api/result.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t given;
    bool taken;
} spot_deadline_lock;

void spot_deadline_lock_init(spot_deadline_lock *turn);
/* False if the deadline of `api` came first. The caller then returns spot_lock_timed_out. */
bool spot_lock_by_deadline(spot_deadline_lock *turn, const spot_api *api);
void spot_deadline_unlock(spot_deadline_lock *turn);
spot_result spot_lock_timed_out(void);

#endif
