/* A lock that is held through a request. Unlike a mutex, it lets a waiter keep to its deadline. */
#ifndef SPOT_API_TURN_H
#define SPOT_API_TURN_H

#include <pthread.h>

#include "result.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t given;
    bool taken;
} spot_turn;

void spot_turn_init(spot_turn *turn);
/* False if the deadline of `api` came first. The caller then returns spot_turn_missed. */
bool spot_turn_take(spot_turn *turn, const spot_api *api);
void spot_turn_give(spot_turn *turn);
spot_result spot_turn_missed(void);

#endif
