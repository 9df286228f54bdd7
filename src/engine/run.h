/* One configured provider. The library passes it to each call as the provider data. Any thread may
 * use it. */
#pragma once

#include <stdatomic.h>
#include "api/client.h"

typedef struct spot_record spot_record;

typedef struct {
    spot_client *client; /* NULL while the provider's settings are unknown. */
    const char *id;      /* Random. The run owns it. */
    bool is_pulumi, is_strict;
    const char *max_bid_price; /* NULL for no limit. The run owns it. */
    atomic_bool has_refreshed, has_planned;
    spot_record *record; /* See record.h. */
} spot_run;

/* Terraform plans each change again during the apply, in a new process, with the same calls. */
typedef enum {
    SPOT_PHASE_UNKNOWN, /* A plan with no refresh, or an apply that has written nothing yet. */
    SPOT_PLANNING,      /* This process has refreshed something. */
    SPOT_APPLYING,      /* It has written to Spot. */
} spot_phase;

static inline spot_phase spot_phase_of(const spot_run *run) {
    if (run && run->client && spot_client_has_written(run->client)) return SPOT_APPLYING;
    return run && run->has_refreshed ? SPOT_PLANNING : SPOT_PHASE_UNKNOWN;
}
