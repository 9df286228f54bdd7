"""What a plan says of a cluster that is not well, and of changes that Spot would refuse."""

import pytest

from harness.account import LARGE, MEDIUM, eventually
from harness.groups import AUTOSCALED, GROUP, G, set_provider, the_pool
from harness.kinds import CLOUDSPACE, FLEET, POOL

SCALING = POOL | {"autoscaling": {"min_nodes": 1, "max_nodes": 3}}
RESERVED = {"cloudspace_name": "prod", "server_class": MEDIUM}


@pytest.fixture
def prod(account, fast):
    fast(10)
    account.add_cloudspace()


@pytest.mark.slow
def test_servers_that_are_won_but_give_no_nodes(tf, account, prod):
    waits = POOL | {"wait_for_nodes": True}
    tf.configure(nodegroup=GROUP, spotnodepool=waits, spotnodepool__plain=POOL)
    tf.apply()
    assert "usable" not in tf.warnings()
    account.switch(dead_nodes=[each["metadata"]["name"] for each in account.nodes()])
    eventually(lambda: account.ready_history()[-1] == 0)
    account.forget_requests()
    warnings = tf.warnings()
    assert warnings.count("The pool has no usable nodes") == 2 and '"Fulfilled"' in warnings
    assert tf.state("spot_spotnodepool.plain")["id"] not in warnings
    assert len(account.requests("GET", "/nodes")) == 1

    account.inject({"kind": "stall", "match": "/nodes"})
    assert "usable" not in tf.assert_empty_plan().text
    account.inject()
    tf.configure(nodegroup=GROUP | {"rotation_trigger": "new"})
    tf.apply()
    assert "usable" not in tf.warnings() and account.ready_history()[-1] == 3


def test_a_cloudspace_that_was_ready_and_is_not_healthy(tf, account):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    assert "healthy" not in tf.warnings()
    account.switch(health="Unhealthy")
    account.settle()
    tf.assert_empty_plan().says("The cloudspace is not healthy", 'its health as "Unhealthy"')
    account.switch(held="controller")
    status = {"phase": "Error", "health": "Healthy", "reason": "etcd is full"}
    account.change("cloudspaces", "prod/status", status=status)
    tf.assert_empty_plan().says('its phase as "Error"', "etcd is full")


@pytest.mark.parametrize(
    ("kind", "pool"), [("spotnodepool", POOL), ("ondemandnodepool", RESERVED)], ids=["spot", "own"]
)
def test_a_wait_stops_at_the_limit_of_a_new_account(tf, account, prod, kind, pool):
    account.switch(server_cap=2)
    pool = pool | {"wait_for_nodes": True}
    tf.configure(**{kind: pool | {"desired_server_count": 3}})
    run = tf.fails("apply").says("limit on servers", "2 of 3", '"SpeedBump Hit"', "both pools")
    assert "Raise bid_price" not in run.text
    tf.configure(**{kind: pool | {"desired_server_count": 2}})
    tf.converge()
    assert account.ready_history()[-1] == 2


def test_a_rollout_needs_room_for_both_pools(tf, account, prod):
    account.switch(server_cap=4)
    tf.configure(nodegroup=GROUP)
    tf.apply()
    fallbacks = [{"server_class": MEDIUM, "on_demand": True}]
    tf.configure(nodegroup=GROUP | {"server_class": LARGE, "fallbacks": fallbacks})
    tf.fails("apply").says('"SpeedBump Hit"', "A rollout needs room for both pools")
    assert account.all("ondemandnodepools") == [] and "SpeedBump Hit" in tf.warnings()
    account.switch(server_cap=None)
    tf.converge()
    assert the_pool(account)["spec"]["serverClass"] == LARGE


@pytest.mark.slow
def test_a_wait_that_times_out_gives_spots_own_status(tf, account, prod):
    account.switch(capacity={MEDIUM: 1})
    hasty = {"desired_server_count": 2, "wait_for_nodes": True, "timeouts": {"create": "20s"}}
    for kind, pool in (("spotnodepool", POOL), ("ondemandnodepool", RESERVED)):
        tf.configure(**{kind: pool | hasty})
        tf.fails("apply").says('Spot\'s status for it is "Partial"')


@pytest.mark.parametrize(
    ("before", "after", "phrase"),
    [
        ({"desired_server_count": 2}, {"desired_server_count": 0}, "a count of 0"),
        (SCALING, {"autoscaling": {"min_nodes": 0, "max_nodes": 3}}, "a min_nodes that is 0"),
    ],
    ids=["count", "minimum"],
)
def test_a_pool_of_no_servers(tf, account, prod, before, after, phrase):
    account.switch(allows_zero_servers=False)
    tf.configure(spotnodepool=POOL | before)
    tf.apply()
    pools = account.pools()
    tf.configure(spotnodepool=POOL | after)
    tf.fails("apply").says("Warning: Spot refuses a pool of no servers", phrase, "than 0")
    tf.configure(spotnodepool=POOL | after | {"server_class": LARGE})
    tf.fails("plan").says("Error: Spot refuses a pool of no servers", "spot_nodegroup with")
    assert account.pools() == pools

    tf.configure(nodegroup=GROUP | {"desired_server_count": 0})
    tf.write(f"moved {{\nfrom = spot_spotnodepool.x\nto = {G}\n}}")
    tf.converge()
    assert account.pools() == set()


def test_only_a_keyed_replacement_inherits_a_count_of_zero(tf, account, prod):
    uncounted = POOL | {"desired_server_count": None}
    tf.configure(spotnodepool=uncounted | {"key": "k", "desired_server_count": 0})
    tf.apply()
    tf.configure(spotnodepool=uncounted | {"key": "k", "server_class": LARGE})
    tf.fails("plan").says("Error: Spot refuses a pool of no servers")
    tf.configure(spotnodepool=uncounted | {"server_class": LARGE})
    assert "no servers" not in tf.converge().says("1 added, 0 changed, 1 destroyed").text
    assert account.only("spotnodepools")["spec"]["desired"] == 1


def test_a_vm_pool_of_no_servers_is_not_sent_to_a_node_group(tf, account):
    parents = {kind: FLEET[kind] for kind in ("vmsshkey", "vmcloudspace")}
    tf.configure(**parents, vmpool=FLEET["vmpool"])
    tf.apply()
    emptied = FLEET["vmpool"] | {"server_class": LARGE, "desired_server_count": 0}
    tf.configure(**parents, vmpool=emptied)
    assert "spot_nodegroup" not in tf.fails("plan").says("1 or more, or remove the pool").text
    tf.configure(**parents)
    tf.converge()
    assert account.all("vmpools") == []


def test_a_group_cannot_scale_from_zero_either(tf, prod):
    tf.configure(nodegroup=AUTOSCALED | {"autoscaling": {"min_nodes": 0, "max_nodes": 3}})
    assert "a min_nodes that is 0" in tf.warnings()


def test_a_new_pool_whose_bid_is_under_the_market(tf, account, prod):
    account.set_market(LARGE, "0.5")
    tf.configure(spotnodepool=POOL | {"server_class": LARGE})
    tf.run("plan").says("Warning: Bid is under the market price")
    tf.configure(spotnodepool=POOL)
    tf.apply()
    tf.configure(spotnodepool=POOL | {"server_class": LARGE})
    tf.fails("plan").says("Error: Bid is under the market price", "raise bid_price")
    tf.configure(spotnodepool=POOL | {"server_class": LARGE, "bid_price": 0.5})
    tf.converge()


@pytest.mark.slow
def test_a_second_autoscaling_pool(tf, account, prod):
    summary = "Another pool autoscales"
    tf.configure(spotnodepool=SCALING, spotnodepool__y=SCALING)
    assert tf.warnings().count(summary) == 1
    tf.configure(spotnodepool=SCALING, spotnodepool__y=POOL)
    assert summary not in tf.apply().text
    first = tf.state("spot_spotnodepool.x")["id"]
    for second in (
        {"spotnodepool__y": SCALING},
        {"spotnodepool__y": POOL, "spotnodepool__z": SCALING},
        {"spotnodepool__y": POOL, "nodegroup": AUTOSCALED},
    ):
        tf.configure(spotnodepool=SCALING, **second)
        tf.run("plan").says(summary, first)

    set_provider(tf, strict=True)
    tf.configure(spotnodepool=POOL | {"desired_server_count": 1}, spotnodepool__y=SCALING)
    tf.converge()


def test_the_autoscaler_wipes_custom_labels_but_not_spots_own(tf, account, prod):
    account.switch(autoscaler_wipes_labels=True)
    tf.configure(nodegroup=AUTOSCALED | {"labels": {"role": "web"}})
    tf.converge()
    labels = account.nodes()[0]["metadata"]["labels"]
    assert "role" not in labels and labels["servers.ngpc.rxt.io/class"] == MEDIUM
