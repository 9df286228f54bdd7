#include "nodegroup/choices.h"

#include <string.h>

#include "api/spot/catalogue.h"
#include "engine/money.h"
#include "engine/names.h"
#include "tfplugin6/decimal.h"
#include "tfplugin6/text.h"

static const char on_demand_prefix[] = "on-demand ";

// clang-format off
const spot_field spot_fallback_fields[] = {
    {.name = "server_class", .type = TF_STRING, .flags = REQUIRED, .validate = spot_validate_name,
     .doc = "Class of its servers."},
    {.name = "bid_price", .type = TF_NUMBER, .flags = OPTIONAL, .validate = spot_validate_bid,
     .doc = "Its bid. Set this or `on_demand`."},
    {.name = "on_demand", .type = TF_BOOL, .flags = OPTIONAL, .doc = "Use on-demand servers."},
    {0},
};
// clang-format on

int spot_choice_count(const tf_value *arguments) {
    return 1 + (int)tf_get(arguments, "fallbacks")->count;
}

static const tf_value *choice_at(const tf_value *arguments, int index) {
    return index ? tf_get(arguments, "fallbacks")->items[index - 1].value : arguments;
}

const tf_value *spot_with_choice(tf_arena *arena, const tf_value *arguments, int index) {
    const tf_value *choice = choice_at(arguments, index);
    for (const spot_field *each = spot_fallback_fields; index && each->name; each++)
        arguments = tf_with(arena, arguments, each->name, tf_get(choice, each->name));
    return arguments;
}

const tf_value *spot_with_fallback_bid(tf_arena *arena, const tf_value *arguments, int index,
                                       const tf_value *bid) {
    tf_builder fallbacks = {.arena = arena};
    for (int i = 1; i < spot_choice_count(arguments); i++)
        tf_push(&fallbacks, i == index ? tf_with(arena, choice_at(arguments, i), "bid_price", bid)
                                       : choice_at(arguments, i));
    return tf_with(arena, arguments, "fallbacks", tf_build(&fallbacks, TF_LIST));
}

const char *spot_choice_name(tf_arena *arena, const tf_value *choice) {
    const char *class = tf_text(tf_get(choice, "server_class"));
    return tf_format(arena, "%s%s", tf_get(choice, "on_demand")->truth ? on_demand_prefix : "",
                     class ? class : "(no class)");
}

const tf_value *spot_choice_named(tf_arena *arena, const char *name) {
    bool on_demand = tf_text_starts_with(name, on_demand_prefix);
    return TF_MAP_OF(
        arena,
        {"server_class", tf_string(arena, name + (on_demand ? strlen(on_demand_prefix) : 0))},
        {"on_demand", on_demand ? &tf_true : &tf_null});
}

bool spot_is_same_server(const tf_value *a, const tf_value *b) {
    const tf_value *first = tf_get(a, "on_demand"), *second = tf_get(b, "on_demand");
    return !tf_is_unknown(first) && !tf_is_unknown(second) && first->truth == second->truth &&
           tf_equal(tf_get(a, "server_class"), tf_get(b, "server_class"));
}

static bool is_same_choice(tf_arena *arena, const tf_value *a, const tf_value *b) {
    const char *first = tf_get(a, "bid_price")->text, *second = tf_get(b, "bid_price")->text;
    if (!spot_is_same_server(a, b)) return false;
    if (!first || !second) return tf_get(a, "on_demand")->truth;
    return tf_text_equal(spot_without_noise(arena, first, SPOT_BID_STEP),
                         spot_without_noise(arena, second, SPOT_BID_STEP));
}

/* Choices may differ in their bids alone. */
int spot_find_choice(tf_arena *arena, const tf_value *arguments, const tf_value *choice,
                     const char *fallback_for) {
    int found = SPOT_NO_CHOICE;
    bool is_fallback = tf_text_equal(fallback_for, spot_choice_name(arena, arguments));
    for (int i = spot_choice_count(arguments) - 1; is_fallback && i > 0; i--) {
        if (is_same_choice(arena, choice, choice_at(arguments, i))) return i;
        if (spot_is_same_server(choice, choice_at(arguments, i))) found = i;
    }
    return found == SPOT_NO_CHOICE && spot_is_same_server(choice, arguments) ? 0 : found;
}

bool spot_validate_choices(tf_call *call, const tf_value *config) {
    const tf_path *fallbacks = TF_AT("fallbacks");
    for (int i = 0; i < spot_choice_count(config); i++) {
        const tf_value *choice = choice_at(config, i);
        const tf_path item = {fallbacks, .index = (size_t)i - 1},
                      path = {i ? &item : NULL, .name = "bid_price"};
        const tf_value *bid = tf_get(choice, "bid_price"), *on_demand = tf_get(choice, "on_demand");
        if (!tf_is_unknown(bid) && !tf_is_unknown(on_demand) && tf_is_null(bid) != on_demand->truth)
            return tf_error(call, &path, "Choose a bid or on-demand",
                            "Set exactly one of bid_price and on_demand = true%s.",
                            i ? " in each fallback" : "");
        for (int earlier = 0; earlier < i; earlier++)
            if (is_same_choice(call->arena, choice, choice_at(config, earlier)))
                return tf_error(call, &item, "A fallback repeats an earlier choice",
                                "%s comes twice. Give it another class or bid, or remove it.",
                                spot_choice_name(call->arena, choice));
    }
    return true;
}

static const char *price_of(const spot_op *op, const tf_value *choice) {
    const tf_value *class = spot_server_class_advisory(op, tf_text(tf_get(choice, "server_class")));
    return tf_get(choice, "on_demand")->truth
               ? spot_price_at(op->arena, class, SPOT_CLASS_ON_DEMAND_PRICE)
               : spot_price_paid(op->arena, class);
}

const char *spot_cost_of_choice(const spot_op *op, const tf_value *choice, int64_t servers) {
    const char *price = price_of(op, choice);
    return price ? tf_decimal_multiply(op->arena, price, tf_integer(op->arena, servers)->text)
                 : NULL;
}

bool spot_could_win(const spot_op *op, const tf_value *choice) {
    const char *bid = tf_get(choice, "bid_price")->text;
    return !bid ||
           !spot_is_under(spot_without_noise(op->arena, bid, SPOT_BID_STEP), price_of(op, choice));
}
