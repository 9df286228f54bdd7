"""Bidding with the facts at hand."""

import pytest

from harness.account import LARGE, MEDIUM
from sandbox.tools import ROOT


def test_prices_and_history(tf, account):
    tf.configure_data(
        {
            "spot_price.usual": {"server_class": LARGE},
            "spot_price.floored": {"server_class": LARGE, "percentile": 50},
            "spot_price.market": {"server_class": MEDIUM, "percentile": 20},
            "spot_price_history.all": {"server_class": LARGE},
            "spot_price_history.last": {"server_class": LARGE, "limit": 1},
        }
    )
    account.set_market(MEDIUM, "0.0121")
    tf.converge()
    assert tf.state("data.spot_price.usual") == {
        "server_class": LARGE,
        "percentile": 80,
        "market_price": 0.002,
        "min_bid_price": 0.01,
        "on_demand_price": 0.076,
        "hyperscaler_price": 0.152,
        "p20": 0.001,
        "p50": 0.006,
        "p80": 0.036,
        "recommended_bid": 0.04,
    }
    assert [
        tf.state(f"data.spot_price.{name}")["recommended_bid"] for name in ("floored", "market")
    ] == [0.01, 0.02]
    history = tf.state("data.spot_price_history.all")["history"]
    assert [each["hammer_price"] for each in history] == [0.002, 0.004, 0.006, 0.008]
    assert (history[0]["time"], history[0]["unix_time"]) == ("2026-01-01T00:00:00Z", 1767225600)
    assert tf.state("data.spot_price_history.last")["history"] == history[-1:]
    assert {each["authorized"] for each in account.requests() if each["host"] == "prices"} == {
        False
    }


def test_a_feed_that_lacks_the_class_or_is_down(plugin, account):
    account.inject(
        {"kind": "reply", "match": "percentiles|history", "status": 403, "times": 2},
        {"kind": "reply", "match": "percentiles", "body": "{}"},
    )
    assert (
        "Cannot read Spot's price percentiles"
        in plugin.read_data("spot_price", server_class=LARGE)[1]
    )
    assert "may publish none" in plugin.read_data("spot_price_history", server_class=LARGE)[1]
    state, warning = plugin.read_data("spot_price", server_class=LARGE)
    assert (state["p80"], state["recommended_bid"]) == (None, "0.01")
    assert "No percentiles" in warning


@pytest.mark.clis("terraform", "tofu", "tofu-oldest")
def test_round_bid(tf, account):
    cases = {
        "0.0125, 0.001": 0.013,
        "0.012, 0.001": 0.012,
        "0.086, 0.01": 0.09,
        "0.07, 0.01": 0.07,
        "0.021, 0.005": 0.025,
        "0.036000000000000004, 0.001": 0.036,
        "0.01 * 1.1, 0.001": 0.011,
        "0.1, 0.03 / 3": 0.1,
        "0, 0.001": 0,
        '"0.001000", 5': 5,
    }
    calls = ", ".join(f"provider::spot::round_bid({each})" for each in cases)
    tf.write(f'output "bids" {{ value = [{calls}] }}')
    tf.converge()
    assert tf.output("bids") == list(cases.values())
    tf.write(
        'output "a" { value = provider::spot::round_bid(1, 0) }\n'
        'output "b" { value = provider::spot::round_bid(-1, 1) }'
    )
    tf.fails("plan").says(
        '"step" parameter: Invalid amount: step is 0',
        '"price" parameter: Invalid number: price is -1',
    )
    assert account.requests() == []


def test_the_budget_example(tf, account):
    account.be_strict()
    tf.copy_example(ROOT / "examples/budget")
    tf.fails("plan", "-var=monthly_budget=50").says("can cost $87.60 a month")
    tf.converge()
    spec = account.only("spotnodepools")["spec"]
    assert (spec["serverClass"], spec["bidPrice"], spec["desired"]) == (LARGE, "0.04", 3)
    # Another class becomes the cheapest. The pool keeps its own, and bids on that one's prices.
    account.set_market(LARGE, "0.041")
    tf.env["TF_VAR_monthly_budget"] = "250"
    tf.converge()
    assert account.patches() == [{"spec": {"bidPrice": "0.06"}}]
    tf.converge("-replace=terraform_data.chosen_class")
    assert account.only("spotnodepools")["spec"]["serverClass"] == "ch.vs1.xlarge-dfw"
