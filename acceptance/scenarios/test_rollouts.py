"""A rollout to another class keeps every node."""

import os
import re
import signal

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.kinds import FLEET
from harness.rollouts import (
    DISTURBANCES,
    OTHER_CLASS,
    ROLLING,
    SIZES,
    NodeWatch,
    disturbed_run,
    positions,
)

EACH_SIZE = pytest.mark.parametrize("size", SIZES)


def running_pool(tf, size, **more):
    tf.account.add_cloudspace()
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "10"
    pool = ROLLING | SIZES[size] | more
    tf.configure(spotnodepool=pool)
    tf.apply()
    return pool, NodeWatch(tf.account)


@EACH_SIZE
@pytest.mark.clis("terraform", "tofu", "terraform-oldest")
@pytest.mark.slow
def test_the_count_of_ready_nodes_never_falls(tf, account, size):
    pool, watch = running_pool(tf, size)
    account.switch(delay=0.3)
    tf.configure(spotnodepool=pool | {"server_class": LARGE})
    assert "takes its nodes away" not in tf.converge().text
    assert watch.assert_one_pool(LARGE, size) == tf.state("spot_spotnodepool.x")["id"]
    assert 16 in account.ready_history()


def test_replacing_a_keyed_pool_by_its_like_takes_a_new_key(tf, account):
    pool, watch = running_pool(tf, "fixed")
    old = tf.state("spot_spotnodepool.x")["id"]
    tf.fails("apply", "-replace=spot_spotnodepool.x").says("change key in the same run")
    assert watch.assert_one_pool(MEDIUM, "fixed") == tf.state("spot_spotnodepool.x")["id"] == old
    tf.configure(spotnodepool=pool | {"key": "next"})
    tf.converge("-replace=spot_spotnodepool.x")
    assert watch.assert_one_pool(MEDIUM, "fixed") == tf.state("spot_spotnodepool.x")["id"] != old


@EACH_SIZE
@pytest.mark.slow
def test_a_tainted_keyed_pool_is_replaced_and_retries_do_not_pile_up(tf, account, size, fast):
    account.add_cloudspace()
    account.switch(held="readiness")
    fast(10)
    tf.configure(spotnodepool=ROLLING | SIZES[size] | {"timeouts": {"create": "40s"}})
    tf.fails("apply").says("tainted")
    first = tf.state("spot_spotnodepool.x")["id"]
    tf.fails("apply").says("was deleted again")
    assert account.only("spotnodepools")["metadata"]["name"] == first
    account.switch(held="")
    tf.configure(spotnodepool=ROLLING | SIZES[size])
    tf.converge()
    assert account.only("spotnodepools")["metadata"]["name"] != first


def test_a_rollout_to_a_class_that_is_not_known_until_apply(tf, account):
    pool, watch = running_pool(tf, "autoscaled")
    tf.write(f'resource "terraform_data" "class" {{ input = "{LARGE}" }}')
    tf.configure(spotnodepool=pool | {"server_class": "${terraform_data.class.output}"})
    tf.converge()
    assert watch.assert_one_pool(LARGE, "autoscaled") == tf.state("spot_spotnodepool.x")["id"]


def test_a_pool_whose_state_lacks_it_is_named_after_a_rollout(tf, account):
    _, watch = killed_mid_rollout(tf, account)
    old = tf.state("spot_spotnodepool.x")["id"]
    (new,) = {name for plural, name in account.names() if plural == "spotnodepools"} - {old}
    tf.run("state", "rm", "spot_spotnodepool.x")
    tf.run("import", "spot_spotnodepool.x", new)
    tf.run("plan").says(f'took over from the pool "{old}", which still runs')
    watch.assert_never_fell()


def test_a_successor_follows_the_old_pools_count_within_its_bounds(tf, account):
    pool, _ = running_pool(tf, "autoscaled")
    old = account.only("spotnodepools")["metadata"]["name"]
    account.switch(held="joining")
    bounds = {"min_nodes": 1, "max_nodes": 10}
    tf.configure(spotnodepool=pool | {"server_class": LARGE, "autoscaling": bounds})
    running = tf.start("apply")
    eventually(lambda: len(account.all("spotnodepools")) == 2)
    account.change("spotnodepools", old, spec={"desired": 12})
    account.switch(held="")
    tf.finish(running)
    assert account.only("spotnodepools")["spec"]["desired"] == 10
    tf.assert_empty_plan()


@pytest.mark.parametrize("size", [SIZES["autoscaled"], {}], ids=["autoscaled", "unset"])
def test_a_keyed_pool_that_is_deleted_first_keeps_its_count(tf, account, size):
    account.add_cloudspace()
    pool = ROLLING | size | {"lifecycle": {}, "wait_for_nodes": False}
    tf.configure(spotnodepool=pool)
    tf.apply()
    account.change("spotnodepools", tf.state("spot_spotnodepool.x")["id"], spec={"desired": 8})
    account.settle()
    tf.configure(spotnodepool=pool | {"server_class": LARGE})
    tf.converge().says("takes its nodes away", "with its 8 nodes")
    assert account.only("spotnodepools")["spec"]["desired"] == 8


@EACH_SIZE
@pytest.mark.slow
def test_a_successor_that_is_never_ready_is_deleted_again(tf, account, size):
    pool, watch = running_pool(tf, size)
    account.switch(held="readiness")
    tf.configure(spotnodepool=pool | {"server_class": LARGE, "timeouts": {"create": "40s"}})
    for _ in range(2):
        tf.fails("apply").says("had 0 of 8 nodes Ready, and 8 had joined", "was deleted again")
        assert watch.assert_one_pool(MEDIUM, size) == tf.state("spot_spotnodepool.x")["id"]
    tf.configure(spotnodepool=pool)
    tf.assert_empty_plan()


def test_a_refused_handover_gives_the_autoscaling_back(tf, account):
    pool, watch = running_pool(tf, "autoscaled")
    old = account.only("spotnodepools")["metadata"]["name"]
    account.inject(
        {"kind": "reply", "match": f"PATCH .*pools/(?!{old})", "status": 422, "body": "no"}
    )
    tf.configure(spotnodepool=pool | {"server_class": LARGE})
    tf.fails("apply").says("was deleted again")
    assert watch.assert_one_pool(MEDIUM, "autoscaled") == old


@pytest.mark.parametrize("kind", ["ondemandnodepool", "vmpool"])
@pytest.mark.slow
def test_without_a_key_a_failed_successor_goes_too(tf, account, fast, kind):
    parents = {name: FLEET[name] for name in ("cloudspace", "vmsshkey", "vmcloudspace")}
    waits = {"wait_until_ready": True} if kind == "vmpool" else {"wait_for_nodes": True}
    pool = FLEET[kind] | waits | {"lifecycle": {"create_before_destroy": True}}
    tf.configure(**parents, **{kind: pool})
    tf.apply()
    before = account.names()
    account.switch(held="joining addresses")
    tf.configure(**parents, **{kind: pool | {"server_class": LARGE, "timeouts": {"create": "3m"}}})
    tf.fails("apply").says("was deleted again")
    assert account.names() == tf.tracked() == before


def killed_mid_rollout(tf, account):
    pool, watch = running_pool(tf, "fixed")
    account.switch(held="joining")
    tf.configure(spotnodepool=pool | {"server_class": LARGE})
    running = tf.start("apply")
    eventually(lambda: len(account.all("spotnodepools")) == 2)
    os.killpg(running.pid, signal.SIGKILL)
    tf.finish(running, [-signal.SIGKILL])
    return pool, watch


def test_the_old_pool_waits_for_a_successor_that_was_imported(tf, account):
    _, watch = killed_mid_rollout(tf, account)
    old = tf.state("spot_spotnodepool.x")["id"]
    (new,) = {name for plural, name in account.names() if plural == "spotnodepools"} - {old}
    tf.run("state", "mv", "spot_spotnodepool.x", "spot_spotnodepool.old")
    tf.run("import", "spot_spotnodepool.x", new)
    account.forget_requests()
    running = tf.start("apply")
    eventually(lambda: len(account.requests("GET", "/nodes")) > 2)
    assert account.requests("DELETE") == []
    account.switch(held="")
    tf.finish(running)
    assert watch.assert_one_pool(LARGE, "fixed") == new


@EACH_SIZE
@pytest.mark.sweep
@pytest.mark.parametrize("kind", DISTURBANCES)
def test_a_disturbance_at_any_request_of_a_rollout(
    tf, account, size, kind, request, record_property
):
    """Without --long, at one seeded request after the plan's."""
    pool, watch = running_pool(tf, size)
    struck = 0
    for position in positions(request, range(10, 22)):
        pool["server_class"] = OTHER_CLASS[pool["server_class"]]
        tf.configure(spotnodepool=pool)
        was_struck, _ = disturbed_run(tf, ["apply"], kind, position)
        watch.assert_never_fell()
        following = tf.run("apply", codes=[0, 1])
        if following.code:
            name = re.search(r"terraform import spot_spotnodepool.NAME (\S+)", following.text)
            assert name, following.text
            tf.run("import", "spot_spotnodepool.x", name[1])
            tf.apply()
        name = watch.assert_one_pool(pool["server_class"], size)
        assert name == tf.state("spot_spotnodepool.x")["id"]
        if not was_struck:
            break
        struck += 1
    tf.assert_empty_plan()
    assert struck
    record_property("rollouts disturbed", struck)
