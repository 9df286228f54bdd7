#include "api/cache/deadline_lock.h"

#include <time.h>

#include "api/http/retry.h"

void spot_deadline_lock_init(spot_deadline_lock *turn) {
    pthread_mutex_init(&turn->lock, NULL);
    pthread_cond_init(&turn->given, NULL);
    turn->taken = false;
}

bool spot_lock_by_deadline(spot_deadline_lock *turn, const spot_api *api) {
    tf_millis span = spot_real_time_left(api, 1000 * TF_HOUR);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    span += until.tv_nsec / 1000000;
    until = (struct timespec){until.tv_sec + span / TF_SECOND, span % TF_SECOND * 1000000};

    pthread_mutex_lock(&turn->lock);
    int error = 0;
    while (turn->taken && !error) error = pthread_cond_timedwait(&turn->given, &turn->lock, &until);
    bool is_free = !turn->taken;
    turn->taken = true;
    pthread_mutex_unlock(&turn->lock);
    return is_free;
}

void spot_deadline_unlock(spot_deadline_lock *turn) {
    pthread_mutex_lock(&turn->lock);
    turn->taken = false;
    pthread_mutex_unlock(&turn->lock);
    pthread_cond_signal(&turn->given);
}

spot_result spot_lock_timed_out(void) {
    return (spot_result){.status = SPOT_TRANSIENT,
                         .body = &tf_null,
                         .message = "time ran out while an earlier request had no answer"};
}
