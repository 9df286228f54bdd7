#include "api/cache/deadline_lock.h"

#include <time.h>

#include "api/http/retry.h"

void spot_deadline_lock_init(spot_deadline_lock *lock) {
    pthread_mutex_init(&lock->mutex, NULL);
    pthread_cond_init(&lock->released, NULL);
    lock->taken = false;
}

bool spot_lock_by_deadline(spot_deadline_lock *lock, const spot_api *api) {
    tf_millis span = spot_real_time_left(api, 1000 * TF_HOUR);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    span += until.tv_nsec / 1000000;
    until = (struct timespec){until.tv_sec + span / TF_SECOND, span % TF_SECOND * 1000000};

    pthread_mutex_lock(&lock->mutex);
    int error = 0;
    while (lock->taken && !error)
        error = pthread_cond_timedwait(&lock->released, &lock->mutex, &until);
    bool is_free = !lock->taken;
    lock->taken = true;
    pthread_mutex_unlock(&lock->mutex);
    return is_free;
}

void spot_deadline_unlock(spot_deadline_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
    lock->taken = false;
    pthread_mutex_unlock(&lock->mutex);
    pthread_cond_signal(&lock->released);
}

spot_result spot_lock_timed_out(void) {
    return (spot_result){.status = SPOT_TRANSIENT,
                         .body = &tf_null,
                         .message = "time ran out while an earlier request had no answer"};
}
