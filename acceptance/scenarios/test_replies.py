"""Replies that disagree with the request."""

import json

import pytest

from harness.kinds import FLEET, POOL, fleet


def test_a_patch_that_spot_partly_ignores(tf, account, fast):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL | {"desired_server_count": 20})
    tf.apply()
    account.switch(rewrites={"desired": None})
    tf.configure(spotnodepool=POOL | {"desired_server_count": 2, "bid_price": 0.02})
    tf.fails("apply").says("Spot did not apply the change", "desired_server_count is 20, not 2")
    state = tf.state("spot_spotnodepool.x")
    assert [state[name] for name in ("desired_server_count", "bid_price", "max_hourly_cost")] == [
        20,
        0.02,
        0.4,
    ]
    account.switch(rewrites={})
    tf.converge()
    assert account.patches() == [{"spec": {"desired": 2}}]


def test_a_create_that_spot_trims_or_alters(tf, account):
    account.switch(rewrites={"vmUserData": None})
    config = fleet(vmpool={"user_data": "#cloud-config\n"})
    tf.configure(**config)
    tf.converge().says("does not show user_data")
    account.switch(rewrites={"desired": 20})
    tf.configure(**config, spotnodepool__new=FLEET["spotnodepool"] | {"bid_price": 0.02})
    tf.fails("apply").says("desired_server_count is 20, not 1")
    account.switch(rewrites={})
    tf.converge()
    assert tf.tracked() == account.names()


@pytest.mark.parametrize("body", ["", json.dumps({"kind": "Status", "status": "Success"})])
def test_a_patch_that_is_answered_without_the_object_is_read_back(tf, account, body):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL)
    tf.apply()
    account.inject({"kind": "reply", "match": "PATCH", "acts": True, "body": body})
    tf.configure(spotnodepool=POOL | {"bid_price": 0.02})
    tf.converge()
    assert account.patches() == [{"spec": {"bidPrice": "0.02"}}]


@pytest.mark.slow
def test_a_delete_that_is_not_carried_out_is_sent_again(tf, account, fast):
    account.add_cloudspace()
    tf.configure(spotnodepool=POOL | {"timeouts": {"delete": "1m"}})
    tf.apply()
    account.inject({"kind": "reply", "match": "DELETE", "body": "{}"})
    tf.fails("destroy").says("carried none out")
    account.inject({"kind": "reply", "match": "DELETE", "body": "{}", "times": 1})
    fast(10)
    tf.run("destroy")
    assert account.all("spotnodepools") == []
