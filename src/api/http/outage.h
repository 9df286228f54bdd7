/* What the process has learnt about each host, so that an outage costs the same for 2,000 objects
 * as for one. While a host fails, one request at a time probes it, and all share the result. */
#pragma once

#include "api/result.h"

typedef struct spot_host spot_host;

typedef struct {
    spot_host *host; /* The client owns it. */
    tf_millis began, time_allowed;
    bool is_probe;
} spot_permit;

/* The caller sets `time_allowed`, which this may shorten. On success the caller sends its request,
 * and then calls spot_outage_report. Otherwise the result, which the arena owns, stands in for the
 * request's. This never blocks. */
spot_result spot_outage_admit(spot_permit *permit, const spot_api *api, const char *method,
                              const char *url);
/* Returns `result`, with the time at which retrying should end. */
spot_result spot_outage_report(const spot_permit *permit, const spot_api *api, spot_result result);
