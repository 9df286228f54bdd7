#include "engine/money.h"

#include "support.h"

TEST(prices_round_up_but_not_for_noise) {
    const char *cases[][3] = {
        {"0.012", "0.001", "0.012"},
        {"0.0121", "0.001", "0.013"},
        {"0", "0.001", "0"},
        {"0.036000000000000004", "0.001", "0.036"},
        {"0.035999999999999997", "0.001", "0.036"},
        {"0.036000002", "0.001", "0.037"},
        {"0.021", "0.005", "0.025"},
    };
    for (size_t i = 0; i < TF_COUNT(cases); i++)
        assert_string_equal(spot_round_up(arena, cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(prices_are_read_in_each_form_that_spot_writes) {
    const char *cases[][2] = {{"'0.001000'", "0.001"},
                              {"'$0.009'", "0.009"},
                              {"0.5", "0.5"},
                              {"'cheap'", NULL},
                              {"''", NULL},
                              {"null", NULL},
                              {"[1]", NULL}};
    for (size_t i = 0; i < TF_COUNT(cases); i++)
        assert_true(tf_text_equal(spot_price_in(arena, value_of(cases[i][0])), cases[i][1]));
}

TEST(a_bid_is_positive_with_three_decimals) {
    const char *cases[][2] = {{"0.001", NULL},
                              {"12", NULL},
                              {"0.0120000000001", NULL},
                              {"0", "above 0"},
                              {"0.0000000001", "above 0"},
                              {"-1", "above 0"},
                              {"0.0125", "0.012 and 0.013"},
                              {"0.0004", "0.001 and 0.002"}};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        tf_call call = {.arena = arena};
        assert_int_equal(spot_validate_bid(&call, TF_AT("bid"), value_of(cases[i][0])),
                         !cases[i][1]);
        if (cases[i][1]) assert_mentions(call.diagnostics->detail, cases[i][1]);
    }
}

TEST(a_price_rounds_up_to_the_ladder) {
    const char *cases[][2] = {
        {"0", "0.01"},     {"0.001", "0.01"}, {"0.012", "0.02"}, {"0.040000000000000001", "0.04"},
        {"0.041", "0.06"}, {"0.081", "0.1"},  {"0.101", "0.13"}, {"0.2", "0.22"},
        {"0.22", "0.22"},  {"0.221", "0.27"}, {"0.27", "0.27"},  {"1", "1.02"}};
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        assert_string_equal(spot_next_rung(arena, cases[i][0]), cases[i][1]);
        assert_false(spot_breaks_every_step_rule(arena, cases[i][1]));
    }
    assert_false(spot_breaks_every_step_rule(arena, "0.041"));
    assert_false(spot_breaks_every_step_rule(arena, "0.055"));
    assert_true(spot_breaks_every_step_rule(arena, "0.051"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(prices_round_up_but_not_for_noise),
        CASE(prices_are_read_in_each_form_that_spot_writes),
        CASE(a_price_rounds_up_to_the_ladder),
        CASE(a_bid_is_positive_with_three_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
