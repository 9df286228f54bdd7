"""A node group's create, edits and delete, and what its plans refuse."""

import os
import signal

import pytest

from harness.account import LARGE, eventually
from harness.groups import (
    AUTOSCALED,
    BASE,
    GROUP,
    ON_DEMAND,
    PREFIX,
    G,
    pools_of,
    roles,
    set_provider,
    the_pool,
)
from harness.kinds import CLOUDSPACE, IN_CLOUDSPACE, POOL
from harness.rollouts import unknown


@pytest.fixture
def group(tf, account, fast):
    """The name of the pool of a group with three nodes."""
    fast(10)
    account.add_cloudspace()
    tf.configure(nodegroup=GROUP)
    tf.apply()
    account.forget_requests()
    return the_pool(account)["metadata"]["name"]


@pytest.mark.core
def test_create_patch_and_destroy(tf, account, fast):
    fast(10)
    account.be_strict()
    group = GROUP | IN_CLOUDSPACE | {"server_class": LARGE}
    tf.configure(cloudspace=CLOUDSPACE, nodegroup=group)
    assert "Warning: Bid" not in tf.apply().text and len(account.nodes()) == 3
    state, pool = tf.state(G), the_pool(account)["metadata"]
    assert (state["id"], state["max_hourly_cost"]) == ("prod/workers", 0.06)
    entry = {"server_class": LARGE, "on_demand": False, "role": "serving", "won_count": 3}
    assert state["pools"] == [entry | {"name": pool["name"], "uid": pool["uid"]}]
    taint = {"key": "k", "effect": "NoSchedule"}
    bounds = {"desired_server_count": None, "autoscaling": {"min_nodes": 1, "max_nodes": 5}}
    for edit, spec in (
        (
            {"bid_price": 0.03, "labels": {"a": "1", "b": "2"}},
            {"bidPrice": "0.03", "customLabels": {"a": "1", "b": "2"}},
        ),
        (
            {"labels": {"a": "1"}, "taints": [taint]},
            {"customLabels": {"b": None}, "customTaints": [taint]},
        ),
        ({"desired_server_count": 4}, {"desired": 4}),
        (bounds, {"autoscaling": {"enabled": True, "minNodes": 1, "maxNodes": 5}}),
    ):
        group |= edit
        tf.configure(cloudspace=CLOUDSPACE, nodegroup=group)
        account.forget_requests()
        tf.apply()
        assert account.patches() == [{"spec": spec}]
    assert len(account.nodes()) == 4 and tf.state(G)["max_hourly_cost"] == 0.15
    plan = tf.assert_empty_plan().text
    assert plan.count("Warning") == plan.count("Warning: Provider development")
    tf.env["TMPDIR"] = str(tf.home)
    tf.run("destroy")
    assert account.names() == set() and not list(tf.home.glob("spot-destroy-*"))


def test_an_unknown_value_that_turns_out_the_same_changes_nothing(tf, account, group):
    for name in ("server_class", "key", "cloudspace_name"):
        tf.configure(nodegroup=GROUP | {name: unknown(tf, GROUP[name])})
        tf.apply()
    tf.configure(nodegroup=GROUP | {"rollout": {"force": True}, "on_demand": False})
    tf.converge()
    assert account.writes() == []


def test_a_lower_count_is_a_patch_and_says_who_chooses(tf, account, group):
    tf.configure(nodegroup=GROUP | {"desired_server_count": 2})
    tf.converge().says("Spot chooses which servers", "change rotation_trigger")
    assert account.patches() == [{"spec": {"desired": 2}}]


def test_a_count_of_zero_pauses(tf, account, group):
    account.be_strict()
    tf.configure(nodegroup=GROUP | {"desired_server_count": 0})
    tf.converge().says("The 3 nodes of the node group")
    assert (account.pools(), tf.state(G)["pools"], tf.state(G)["max_hourly_cost"]) == (set(), [], 0)
    assert len(account.requests("PATCH", "/nodes/")) == 3
    tf.configure(nodegroup=GROUP | {"desired_server_count": 2})
    tf.converge()
    assert the_pool(account)["spec"]["desired"] == 2


def test_a_paused_group_is_replaced_and_resumed_at_once(tf, account, fast):
    account.add_cloudspace()
    tf.configure(nodegroup=GROUP | {"desired_server_count": 0})
    tf.apply()
    tf.configure(nodegroup=GROUP | {"lifecycle": {"create_before_destroy": True}})
    tf.converge(f"-replace={G}").says("1 added, 0 changed, 1 destroyed")
    assert tf.pools() == {the_pool(account)["metadata"]["name"]}


def test_the_next_plan_mends_what_was_done_outside(tf, account, group):
    marks = {PREFIX + each: None for each in ("group", "role", "key")}
    spec = {"bidPrice": "0.04", "desired": 2, "customLabels": {"x": "y"}}
    account.change("spotnodepools", group, spec=spec, metadata={"annotations": marks})
    tf.converge()
    pool = the_pool(account)
    assert (pool["metadata"]["name"], pool["spec"]["bidPrice"]) == (group, "0.02")
    assert pool["spec"]["desired"] == 3 and not pool["spec"].get("customLabels")
    account.remove("spotnodepools", group)
    account.settle()
    tf.converge().says("has no pool", "0 added, 1 changed")
    assert the_pool(account)["metadata"]["uid"] != pool["metadata"]["uid"]


@pytest.mark.slow
def test_what_would_delete_it_to_make_it_again_is_refused(tf, account, group):
    tf.fails("apply", f"-replace={G}").says("change rotation_trigger", "second group")
    tf.configure(nodegroup=GROUP | {"key": "other"})
    tf.fails("apply").says("A new key would delete", "second group")
    tf.configure(nodegroup=GROUP)
    tf.run("taint", G)
    tf.fails("apply").says("rotation_trigger")
    tf.configure(nodegroup=GROUP | {"key": "other"})
    tf.fails("apply").says("This apply would delete", "untaint")
    tf.run("untaint", G)
    tf.configure(nodegroup=GROUP | {"cloudspace_name": unknown(tf, "prod")})
    tf.fails("apply", f"-replace={G}").says("This plan would delete")
    assert account.writes() == []
    second = GROUP | {"key": "other"}
    tf.configure(nodegroup=GROUP, nodegroup__y=second)
    tf.apply()
    tf.configure(nodegroup__y=second)
    tf.converge()
    assert the_pool(account)["metadata"]["annotations"][PREFIX + "group"] == "other"


def test_a_taken_key_is_refused_with_both_ways_on(tf, account, group):
    tf.configure(nodegroup__y=GROUP | {"server_class": LARGE})
    tf.fails("apply").says("moved {", "terraform import spot_nodegroup.NAME prod/workers")
    tf.configure(nodegroup__y=GROUP)
    tf.write(f"moved {{\nfrom = {G}\nto = spot_nodegroup.y\n}}", "moved.tf")
    tf.converge()
    tf.run("state", "rm", "spot_nodegroup.y")
    tf.fails("apply").says("The key is taken")
    tf.run("import", "spot_nodegroup.y", "prod/workers")
    tf.assert_empty_plan()
    assert account.writes() == []


def test_a_key_is_unique_among_pools_and_groups(tf, account, group):
    on_demand = BASE | {"desired_server_count": 1}
    for other in (
        {"spotnodepool": POOL | {"key": "workers"}},
        {"ondemandnodepool": on_demand},
        {"nodegroup__y": GROUP},
    ):
        tf.configure(nodegroup=GROUP, **other)
        assert "key" in tf.fails("apply").stderr
    tf.configure(nodegroup=GROUP, spotnodepool=POOL)
    tf.fails("import", "spot_spotnodepool.x", group).says("Import it as a spot_nodegroup")
    tf.run("state", "rm", G)
    tf.configure(ondemandnodepool=on_demand)
    tf.fails("apply").says("A node group has this key")
    assert account.writes() == []


@pytest.mark.slow
def test_it_goes_with_its_cloudspace(tf, account, fast):
    fast(10)
    group = GROUP | IN_CLOUDSPACE
    tf.configure(cloudspace=CLOUDSPACE, nodegroup=group)
    tf.apply()
    before = the_pool(account)["metadata"]["uid"]
    tf.configure(cloudspace=CLOUDSPACE | {"cni": "cilium"}, nodegroup=group)
    tf.converge().says("This pool goes with it, with 3 servers", "2 added, 0 changed, 2 destroyed")
    assert the_pool(account)["metadata"]["uid"] != before
    tf.configure(
        cloudspace=CLOUDSPACE | {"cni": "cilium"}, nodegroup=group | {"deletion_protection": True}
    )
    tf.apply()
    tf.fails("apply", "-replace=spot_cloudspace.x").says("Deletion protection is on")
    tf.fails("destroy").says("Deletion protection is on")
    assert tf.tracked() == account.names()


def test_a_move_to_another_cloudspace_replaces_it_and_says_so(tf, account, group):
    account.add_cloudspace("next")
    tf.configure(nodegroup=GROUP | {"cloudspace_name": "next"})
    tf.converge().says("The group leaves its cloudspace", "1 added, 0 changed, 1 destroyed")
    assert the_pool(account)["spec"]["cloudSpace"] == "next"


def test_a_first_create_that_wins_nothing_leaves_nothing(tf, account, fast):
    account.add_cloudspace()
    account.switch(held="auction")
    tf.configure(nodegroup=GROUP | {"timeouts": {"create": "30s"}})
    tf.fails("apply").says("had won 0 of 3", "nothing is left")
    assert account.pools() == tf.pools() == set()


def test_late_nodes_are_saved_with_a_warning_and_waited_for(tf, account, fast):
    account.add_cloudspace()
    account.switch(held="joining")
    tf.configure(nodegroup=GROUP | {"timeouts": {"create": "60s"}})
    tf.apply().says("had 0 of 3 nodes Ready", "The next apply carries on")
    assert not tf.is_tainted(G) and roles(tf) == ["starting"]
    tf.configure(nodegroup__renamed=GROUP)
    tf.fails("plan").says("The key is taken")
    tf.configure(nodegroup=GROUP)
    account.switch(held="")
    tf.converge().says("0 added, 1 changed")
    assert roles(tf) == ["serving"] and len(account.requests("POST", "nodepools")) <= 1


def test_a_killed_first_create_is_carried_on_with(tf, account):
    account.add_cloudspace()
    account.switch(held="joining")
    tf.configure(nodegroup=GROUP)
    running = tf.start("apply")
    (pool,) = eventually(lambda: pools_of(account))
    os.killpg(running.pid, signal.SIGKILL)
    tf.finish(running, [-signal.SIGKILL])
    account.switch(held="")
    tf.converge()
    assert the_pool(account)["metadata"]["uid"] == pool["metadata"]["uid"]


def test_the_plan_checks_of_pools(tf, account, group):
    account.add_pool(autoscaling={"enabled": True, "minNodes": 1, "maxNodes": 2})
    set_provider(tf, strict=True, max_bid_price=0.5)
    for arguments, phrase in (
        (GROUP | {"bid_price": 0.6}, "Bid is over max_bid_price"),
        (GROUP | {"server_class": LARGE, "bid_price": 0.001}, "Bid is under the minimum"),
        (GROUP | {"server_class": "gp.vs1.medium-iad"}, "another region"),
        (ON_DEMAND | {"server_class": "gp.vs1.larg-dfw"}, LARGE),
        (AUTOSCALED, "Another pool autoscales"),
        (GROUP | {"on_demand": True}, "exactly one of bid_price and on_demand"),
        (GROUP | {"rollout": {"max_unavailable": "0%"}}, "Invalid max_unavailable"),
    ):
        tf.configure(nodegroup=arguments)
        tf.fails("plan").says(phrase)
    account.add_cloudspace("west", region="us-west-sjc-1")
    gpu = {"cloudspace_name": "west", "server_class": "gpu.vs2.xlargeplusplus-sjc"}
    tf.configure(nodegroup=GROUP, nodegroup__gpu=ON_DEMAND | gpu)
    tf.fails("plan").says("does not support GPUs")
    tf.configure(nodegroup=GROUP | {"server_class": LARGE})
    tf.run("plan").says(f"a new pool of 3 nodes of {LARGE}", "Running both costs about $0.0")


def test_the_data_sources_know_it(tf, account, group):
    account.add_pool()
    account.settle()
    nodes = {"cloudspace_name": "prod", "nodegroup": "${spot_nodegroup.x.id}"}
    tf.configure_data({"spot_nodes.x": nodes, "spot_nodepools.x": {}})
    tf.apply()
    found = {k: v["attributes"] for k, v in tf.instances().items()}
    nodes, pools = (
        next(v for k, v in found.items() if name in k) for name in ("spot_nodes", "spot_nodepools")
    )
    assert [each["pool"] for each in nodes["nodes"]] == [group] * 3
    assert {each["nodegroup"]: each["name"] == group for each in pools["nodepools"]} == {
        "workers": True,
        None: False,
    }


def test_annotations_that_are_not_kept(tf, account):
    account.add_cloudspace()
    account.switch(keeps_annotations=False)
    tf.configure(nodegroup=GROUP)
    tf.fails("apply").says(
        "does not keep a pool's annotations", "deleted again", "spot_spotnodepool"
    )
    assert account.pools() == set()
    tf.configure(spotnodepool=POOL)
    tf.converge()


@pytest.mark.parametrize("is_up", [True, False])
def test_a_cluster_with_no_ca(tf, account, fast, is_up):
    fast(10)
    account.switch(supplies_ca=False, control_plane_needs_pool=not is_up)
    account.add_cloudspace()
    account.settle()
    tf.configure(nodegroup=GROUP)
    tf.fails("apply").says("skip_cluster_tls_verify = true")
    assert account.pools() == set() and not account.requests(path="/nodes")
    assert len(account.requests("POST", "nodepools")) == (not is_up)
    set_provider(tf, skip_cluster_tls_verify=True)
    tf.converge()
    assert roles(tf) == ["serving"]
    account.switch(supplies_ca=True, supplies_wrong_ca=True)
    tf.configure(nodegroup=GROUP | {"desired_server_count": 4, "timeouts": {"update": "5s"}})
    tf.fails("apply").says("not from the cluster's CA")
