/* Past auctions, from the public price host. */
#pragma once

#include "api/result.h"

/* A list, which the arena owns, of a class's newest `limit` auctions, oldest first. */
spot_result spot_price_history(const spot_api *api, const char *server_class, size_t limit);
