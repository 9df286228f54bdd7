/* A lock that is held through a request. Unlike a mutex, it lets a waiter keep to its deadline. */
#pragma once

#include <pthread.h>

#include "api/result.h"

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t released;
    bool taken;
} spot_deadline_lock;

void spot_deadline_lock_init(spot_deadline_lock *lock);
/* False if the deadline of `api` came first. The caller then returns spot_lock_timed_out. */
bool spot_lock_by_deadline(spot_deadline_lock *lock, const spot_api *api);
void spot_deadline_unlock(spot_deadline_lock *lock);
spot_result spot_lock_timed_out(void);
