#include "features/pool/shortfall.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "api/spot/catalogue.h"
#include "api/spot/pools.h"
#include "api/wording.h"
#include "engine/money.h"
#include "features/feature_list.h"
#include "tfplugin6/text.h"

static const char about_the_cap[] =
    "That is the account's limit on servers, over all regions, which Spot puts on new accounts. "
    "Neither a higher bid nor another class helps. Ask Spot's support to lift it, or ask for fewer "
    "servers. A rollout needs room for both pools, the old and the new.";

const char *spot_quote_status(const spot_op *op, const tf_value *pool) {
    const char *status = spot_status_of(pool);
    return *status ? tf_format(op->arena, "Spot's status for it is \"%s\".", status)
                   : "Spot gives no status for it.";
}

bool spot_check_server_cap(spot_op *op, const tf_value *pool) {
    return !spot_is_at_server_cap(pool) ||
           tf_error(op->call, NULL, "The account has reached its limit on servers",
                    "The %s has %" PRId64 " of %s. %s %s", spot_subject(op),
                    spot_servers_held(pool),
                    spot_counted(op->arena, spot_servers_wanted(pool), "server"),
                    spot_quote_status(op, pool), about_the_cap);
}

const char *spot_market_price_now(const spot_op *op, const tf_value *pool) {
    spot_api api;
    if (!spot_advisory_api(&api, op)) return NULL;
    spot_result class = spot_get(&api, (spot_collection){.plural = "serverclasses"},
                                 tf_text(tf_dig(pool, "spec.serverClass")));
    return spot_price_at(op->arena, class.body, SPOT_CLASS_MARKET_PRICE);
}

const char *spot_how_outbid(const spot_op *op, const tf_value *pool, bool is_rebid) {
    const char *bid = spot_price_at(op->arena, pool, "spec.bidPrice");
    if (!bid || spot_servers_held(pool) >= spot_servers_wanted(pool)) return NULL;
    const char *market = spot_market_price_now(op, pool);
    if (!spot_is_under(bid, market) && (is_rebid || !spot_has_lost_bid(pool))) return NULL;
    return tf_format(op->arena, "lost its bid of %s, with the market price at %s", bid,
                     market ? market : "an unknown figure");
}

/* Spot documents up to 30 minutes for new servers. */
static bool is_recent(tf_arena *arena, const tf_value *moment) {
    const int64_t seconds_to_fill = 30 * 60;
    return tf_text(moment) &&
           strcmp(moment->text, tf_timestamp(arena, time(NULL) - seconds_to_fill)) > 0;
}

static bool is_being_filled(tf_arena *arena, const tf_value *pool, const tf_value *state) {
    if (spot_has_lost_bid(pool) || spot_is_at_server_cap(pool)) return false;
    return is_recent(arena, tf_dig(pool, "metadata.creationTimestamp")) ||
           is_recent(arena, tf_get(state, "last_updated"));
}

static const char *cause_of(const spot_op *op, const tf_value *pool) {
    const char *bid = spot_price_at(op->arena, pool, "spec.bidPrice"),
               *class = tf_text(tf_dig(pool, "spec.serverClass"));
    if (spot_is_at_server_cap(pool)) return about_the_cap;
    if (!spot_is_auctioned(pool)) return "Spot may have no more of its class.";
    if (!bid) return "Raise budget_per_hour, or allow more sizes of node.";
    const char *market =
        spot_price_at(op->arena, spot_server_class_advisory(op, class), SPOT_CLASS_MARKET_PRICE);
    return tf_format(op->arena, "Its bid is %s, and the market price is %s. %s", bid,
                     market ? market : "not known",
                     spot_is_under(bid, market)
                         ? tf_format(op->arena,
                                     "Raise bid_price to %s or more, or choose another class. A "
                                     "node group with fallbacks moves on by itself.",
                                     spot_next_rung(op->arena, market))
                         : "Spot may have no more of its class.");
}

static void check_health(spot_op *op, const tf_value *pool, const tf_value *state) {
    static const char summary[] = "The pool is short of servers";
    if (is_being_filled(op->arena, pool, state)) return;
    int64_t held = spot_servers_held(pool), wanted = spot_servers_wanted(pool);
    /* Autopilot may ask for too few servers, or none, and so win all that it asks for. */
    int64_t vcpus = spot_count_at(pool, "status.managedVCPUs"),
            total = spot_count_at(pool, "spec.vcpu.total");
    if (held < wanted)
        tf_warning(op->call, NULL, summary, "The %s has %s %" PRId64 " of %s. %s %s",
                   spot_subject(op), spot_is_auctioned(pool) ? "won" : "reserved", held,
                   spot_counted(op->arena, wanted, "server"), spot_quote_status(op, pool),
                   cause_of(op, pool));
    else if (vcpus < total)
        tf_warning(op->call, NULL, summary, "The %s holds %" PRId64 " of %" PRId64 " vCPUs. %s %s",
                   spot_subject(op), vcpus, total, spot_quote_status(op, pool), cause_of(op, pool));
}

const spot_feature spot_shortfall = {.check_health = check_health};
