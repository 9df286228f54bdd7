#include "engine/money.h"
#include "sources/sources.h"

static bool round_bid(const tf_value **result, tf_call *call, const tf_value *arguments) {
    const char *price = tf_get(arguments, "price")->text;
    const tf_value *step = tf_get(arguments, "step");
    const char *exact_step = spot_without_noise(call->arena, step->text, "0.000000001");
    *result = tf_number(call->arena, spot_round_up(call->arena, price, exact_step));
    return true;
}

static const tf_attribute parameters[] = {
    {.name = "price", .type = TF_NUMBER, .at_least = "0", .description = "The price to round."},
    {.name = "step",
     .type = TF_NUMBER,
     .validate = spot_validate_positive,
     .description = "The step, such as `0.001` or `0.005`."},
    {0},
};

const tf_function spot_functions[] = {
    {.name = "round_bid",
     .summary = "Rounds a price up to a multiple of a step",
     .description = "Rounds up in decimal arithmetic. A price within 1e-9 of a multiple is that "
                    "multiple, so that noise such as `0.036000000000000004` costs no extra step.",
     .parameters = parameters,
     .returns.type = TF_NUMBER,
     .call = round_bid},
    {0},
};
