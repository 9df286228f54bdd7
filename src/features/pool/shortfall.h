/* Why a pool has fewer servers than it asks for. Pools are API objects, and the arena owns text. */
#pragma once

#include "engine/operation.h"

/* A sentence with Spot's own status for the pool. */
const char *spot_quote_status(const spot_op *op, const tf_value *pool);
/* In a wait: false after reporting that the account's limit on servers rules the rest out. */
bool spot_check_server_cap(spot_op *op, const tf_value *pool);
/* Read afresh, since the market may move during a wait. NULL if it cannot be read. */
const char *spot_market_price_now(const spot_op *op, const tf_value *pool);
/* A phrase such as "lost its bid", if its bid cannot get the servers that it lacks, or else NULL.
 * With `is_rebid`, only the market price counts, since the status may be an earlier bid's. */
const char *spot_how_outbid(const spot_op *op, const tf_value *pool, bool is_rebid);
