/* The drains of a pool resource, and what users are told of them. op->live is the pool. */
#pragma once

#include "features/pool/drain_setting.h"

/* Fills in the request's pool, drains it, and warns of what was lost. False after reporting a
 * failure and uncordoning. The error names the `step` of timeouts, and ends with `way_past`. */
bool spot_drain_or_report(spot_op *op, spot_drain_request request, const char *step,
                          const char *way_past);
/* The same, for a pool whose `state` asks for a drain. */
bool spot_drain_if_asked(spot_op *op, const tf_value *state, bool has_successor);
/* For a rollback, which always drains, since pods may have landed on the pool's first nodes. False,
 * after adding why to the error, if the pool must stay. op->live may be NULL. */
bool spot_drain_new_pool(spot_op *op, const tf_value *planned, bool has_old_pool);
/* Uncordons the nodes of a pool that stays, and adds the outcome to the error. */
void spot_report_uncordon(spot_op *op);
