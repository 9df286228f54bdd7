"""With autoscaling on, the count belongs to the autoscaler."""

import pytest

from harness.account import eventually
from harness.kinds import POOL


def scaled(least, most, **more):
    return POOL | {"autoscaling": {"min_nodes": least, "max_nodes": most}} | more


def bounds(least, most):
    return {"autoscaling": {"enabled": True, "minNodes": least, "maxNodes": most}}


@pytest.fixture
def at_five(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=scaled(1, 9))
    tf.apply()
    account.switch(autoscaler_demand=5)
    account.settle()
    account.switch(autoscaler_demand=None)
    tf.assert_empty_plan()


def step(tf, pool):
    tf.configure(spotnodepool=pool)
    tf.converge()
    (patch,) = tf.account.patches()
    return patch["spec"], tf.account.only("spotnodepools")["spec"]["desired"]


@pytest.mark.core
def test_the_count_moves_only_to_come_inside_new_bounds(tf, at_five):
    assert step(tf, scaled(1, 9, labels={"a": "b"})) == ({"customLabels": {"a": "b"}}, 5)
    assert step(tf, scaled(2, 6, labels={"a": "b"})) == (bounds(2, 6), 5)
    assert step(tf, scaled(2, 3, labels={"a": "b"})) == (bounds(2, 3) | {"desired": 3}, 3)
    assert step(tf, scaled(7, 8, labels={"a": "b"})) == (bounds(7, 8) | {"desired": 7}, 7)
    assert tf.state("spot_spotnodepool.x")["desired_server_count"] is None


def test_turning_it_off_keeps_the_live_count_or_sends_the_configured_one(tf, account, at_five):
    off = {"autoscaling": {"enabled": False}}
    assert step(tf, POOL) == (off, 5)
    assert tf.state("spot_spotnodepool.x")["max_hourly_cost"] == 0.06
    assert step(tf, scaled(1, 9)) == (bounds(1, 9), 5)
    assert step(tf, POOL | {"desired_server_count": 2}) == (off | {"desired": 2}, 2)
    # State still says 2 after the console has turned autoscaling on.
    account.change(
        "spotnodepools", tf.state("spot_spotnodepool.x")["id"], spec=bounds(1, 9) | {"desired": 8}
    )
    assert step(tf, POOL | {"desired_server_count": 2}) == (off | {"desired": 2}, 2)


def test_an_ignored_old_count_does_not_conflict(tf, account):
    account.add_cloudspace()
    ignoring = {"lifecycle": {"ignore_changes": ["desired_server_count"]}}
    tf.configure(spotnodepool=POOL | {"desired_server_count": 3} | ignoring)
    tf.apply()
    assert step(tf, scaled(1, 9, **ignoring)) == (bounds(1, 9), 3)


@pytest.mark.parametrize("code", [403, 422])
def test_a_second_autoscaling_pool_fails_safely_and_says_why(tf, account, fast, code):
    account.switch(refusal_code=code)
    account.add_cloudspace()
    first = scaled(1, 2, lifecycle={"create_before_destroy": True})
    tf.configure(spotnodepool=first)
    tf.apply()
    why = [
        "one autoscaling pool",
        tf.state("spot_spotnodepool.x")["id"],
        "create_before_destroy",
        "give it a key",
    ]
    tf.fails("apply", "-replace=spot_spotnodepool.x").says(*why)
    tf.configure(spotnodepool=first, spotnodepool__second=POOL)
    tf.apply()
    tf.configure(spotnodepool=first, spotnodepool__second=scaled(1, 2))
    tf.fails("apply").says("Cannot update", *why)
    assert tf.tracked() == account.names() - {("cloudspaces", "prod")}
    account.switch(one_autoscaling_pool=False)
    tf.converge()


def test_a_new_one_waits_for_the_old_one_to_be_deleted(tf, account, fast):
    fast(10)
    account.add_cloudspace()
    tf.configure(spotnodepool__old=scaled(1, 2))
    tf.apply()
    account.switch(held="deletion")
    account.forget_requests()
    tf.configure(spotnodepool__new=scaled(1, 2))
    running = tf.start("apply")
    eventually(lambda: len(account.requests("POST", "spotnodepools")) > 7)
    account.switch(held="")
    tf.finish(running)
    assert (
        account.only("spotnodepools")["metadata"]["name"] == tf.state("spot_spotnodepool.new")["id"]
    )
    tf.assert_empty_plan()
