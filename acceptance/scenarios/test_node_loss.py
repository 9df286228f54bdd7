"""A plan that leaves fewer nodes says how many go."""

import pytest

from harness.account import LARGE, MEDIUM
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet
from harness.plugin import Plugin
from harness.rollouts import ROLLING

STRICT = 'provider "spot" { strict = true }'
THREE = ROLLING | {"desired_server_count": 3}
AUTOSCALED = {"autoscaling": {"min_nodes": 3, "max_nodes": 9}}


def running(tf, **config):
    tf.account.add_cloudspace()
    tf.configure(**config)
    tf.apply()
    tf.account.settle()


@pytest.mark.clis("terraform", "tofu", "terraform-oldest")
@pytest.mark.slow
def test_a_keyed_pool_that_would_be_deleted_first(tf, account, fast):
    fast(10)
    tf.write(STRICT)
    running(tf, spotnodepool=THREE | {"lifecycle": {}})
    tf.configure(spotnodepool=THREE | {"lifecycle": {}, "server_class": LARGE})
    tf.run("plan").says("with its 3 nodes", "create_before_destroy = true")
    account.forget_requests()
    tf.fails("apply").says("is kept, with its 3 nodes", "run once with strict = false")
    assert account.writes() == []

    tf.configure(spotnodepool=THREE | {"server_class": LARGE})
    tf.converge()
    assert min(account.ready_history()[account.ready_history().index(3) :]) == 3
    tf.write("")
    tf.configure(spotnodepool=THREE | {"lifecycle": {}})
    tf.converge().says("with its 3 nodes")


def test_strict_keeps_a_tainted_pool_that_would_be_deleted_first(tf, account):
    tf.write(STRICT)
    running(tf, spotnodepool=POOL)
    tf.run("taint", "spot_spotnodepool.x")
    tf.fails("apply").says("is kept, with its 1 node,")


def test_removing_any_kind_of_pool_warns_and_strict_allows_it(tf, account):
    tf.write(STRICT)
    tf.configure(**fleet())
    tf.apply()
    account.settle()
    tf.configure(**{k: v for k, v in FLEET.items() if k not in [*NODE_POOLS, "vmpool"]})
    for flags in ([], ["-refresh=false"]):
        said = tf.warnings(*flags)
        assert (said.count("with its 1 node."), said.count("with its 4 nodes.")) == (3, 1)
    tf.converge()
    assert account.pools() == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (THREE, {"spotnodepool__renamed": THREE}),
        (POOL | AUTOSCALED, {"spotnodepool__renamed": POOL | AUTOSCALED}),
        (THREE, {"ondemandnodepool": {k: v for k, v in THREE.items() if k != "bid_price"}}),
    ],
    ids=["key", "autoscaler", "to-on-demand"],
)
@pytest.mark.parametrize("first", ["create", "delete"])
def test_a_rename_with_no_moved_block_ends_with_a_pool(tf, account, fast, old, new, first):
    running(tf, spotnodepool=old)
    (before,), state = account.pools(), tf.state("spot_spotnodepool.x")
    tf.configure(**new)
    tf.run("plan").says("Removing this pool takes its nodes away", "with its 3 nodes")
    # Nothing orders the two, so what the CLI leaves to chance is chosen here.
    with Plugin(tf.home, tf.env) as plugin:
        plugin.configure()
        ((address, arguments),) = new.items()
        steps = {
            "create": lambda: plugin.create(f"spot_{address.partition('__')[0]}", **arguments),
            "delete": lambda: plugin.destroy("spot_spotnodepool", state),
        }
        said = steps.pop(first)() + steps.popitem()[1]()
    assert len(account.pools()) == 1
    if first == "create":
        assert account.pools() == {before} and "add a moved block" in said
    else:
        assert said == ""


@pytest.mark.slow
def test_the_ways_out_of_a_rename_that_was_refused(tf, account, fast):
    fast(10)
    running(tf, spotnodepool=THREE)
    tf.configure(spotnodepool__renamed=THREE)
    tf.run("apply", "-parallelism=1", codes=[0, 1])
    assert len(tf.pools()) == 1 and tf.pools() == account.pools()
    tf.write("moved {\nfrom = spot_spotnodepool.x\nto = spot_spotnodepool.renamed\n}")
    tf.converge().says("0 added, 0 changed, 0 destroyed")

    start = len(account.ready_history()) - 1
    on_demand = {k: v for k, v in THREE.items() if k != "bid_price"} | {"key": "other"}
    tf.configure(spotnodepool__renamed=THREE, ondemandnodepool=on_demand)
    tf.apply()
    tf.configure(ondemandnodepool=on_demand)
    tf.converge()
    assert min(account.ready_history()[start:]) == 3


def test_changes_in_place_that_cost_nodes(tf, account):
    autopilot = FLEET["autopilotnodepool"] | {"cloudspace_name": "prod"}
    running(tf, spotnodepool=POOL | AUTOSCALED, autopilotnodepool=autopilot)
    account.set_market(MEDIUM, "0.011")
    for change, phrase in [
        ({"desired_server_count": 1}, "has 3 nodes, and desired_server_count is 1, so it loses 2"),
        ({"autoscaling": {"max_nodes": 2}}, "max_nodes is 2, so it loses 1 node."),
        (AUTOSCALED | {"bid_price": 0.01}, "The pool may lose its 3 nodes."),
    ]:
        tf.configure(spotnodepool=POOL | change, autopilotnodepool=autopilot)
        tf.run("plan").says(phrase)
    tf.configure(
        spotnodepool=POOL | {"desired_server_count": 3},
        autopilotnodepool=autopilot | {"vcpus_per_node": {"min": 8}},
    )
    assert "loses" not in tf.run("plan").says("nodes of another size").text


def test_a_cloudspace_that_is_replaced_on_request(tf, account):
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=FLEET["spotnodepool"])
    tf.apply()
    account.settle()
    tf.run("plan", "-replace=spot_cloudspace.x").says("with its 1 node.")
