/* What Spot offers, each part fetched at most once a process. The client owns the results. */
#pragma once

#include "api/result.h"

/* Where a server class has its prices. */
#define SPOT_CLASS_FLOOR "spec.minBidPricePerHour"
#define SPOT_CLASS_MARKET_PRICE "status.spotPricing.marketPricePerHour"
#define SPOT_CLASS_ON_DEMAND_PRICE "spec.onDemandPricing.cost"

/* Lists of API objects. */
spot_result spot_regions(const spot_api *api);
spot_result spot_server_classes(const spot_api *api);
/* Null if there is none of that name. */
const tf_value *spot_find_named(const tf_value *objects, const char *name);
bool spot_class_has_gpus(const tf_value *server_class);

/* A map, never empty, from each Kubernetes version to the list of those that it can upgrade to. */
spot_result spot_version_matrix(const spot_api *api);
/* A list of the matrix's versions, oldest first, which belongs to the arena. */
const tf_value *spot_versions_in(tf_arena *arena, const tf_value *matrix);
/* The shortest, such as "1.31.1 -> 1.32.9 -> 1.33.0", in the arena. NULL if there is none. */
const char *spot_upgrade_path(tf_arena *arena, const tf_value *matrix, const char *from,
                              const char *to);
/* Orders by number, so that 1.9.0 comes before 1.10.0. */
int spot_version_compare(const char *a, const char *b);

/* From the public price host, which gets no credentials. */
spot_result spot_price_percentiles(const spot_api *api);
spot_result spot_comparable_prices(const spot_api *api);
/* Not cached: the arena owns this result. */
spot_result spot_fetch_public(const spot_api *api, const void *path);
