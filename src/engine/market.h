/* Checks of a plan against the catalogue. They look only at what is new or changed, and a catalogue
 * that cannot be read blocks nothing. Results belong to the call's arena. */
#ifndef SPOT_ENGINE_MARKET_H
#define SPOT_ENGINE_MARKET_H

#include "kind.h"

/* The planned value if it is known and not the prior one, and otherwise null. */
const tf_value *spot_newly_planned(const tf_change *change, const char *name);

/* For a kind with a `region`, which its pools' classes are then checked against. */
void spot_review_region(spot_op *op, const tf_change *change);
/* For a kind with a `server_class`, and perhaps a `bid_price`. */
void spot_review_server_class(spot_op *op, const tf_change *change);

/* The named item of a catalogue list, or NULL after an error that suggests the nearest names. */
const tf_value *spot_catalogue_entry(spot_op *op, const tf_value *objects, const char *noun,
                                     const char *attribute, const char *name);

#define SPOT_CLASS_FLOOR "spec.minBidPricePerHour"
#define SPOT_CLASS_MARKET_PRICE "status.spotPricing.marketPricePerHour"
#define SPOT_CLASS_ON_DEMAND_PRICE "spec.onDemandPricing.cost"

#endif
