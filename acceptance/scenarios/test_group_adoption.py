"""A pool becomes a node group with no node touched, and many groups are cheap to refresh."""

import pytest

from harness.account import LARGE, MEDIUM
from harness.groups import AUTOSCALED, GROUP, ON_DEMAND, PREFIX, G, the_pool
from harness.workspace import binary


def move(tf, source):
    tf.write(f"moved {{\nfrom = {source}\nto = {G}\n}}", "moved.tf")


def assert_only_marked(tf, account):
    account.forget_requests()
    assert "rotated" not in tf.converge().says("0 added, 1 changed, 0 destroyed").text
    (patch,) = account.patches()
    assert list(patch) == ["metadata"] and account.requests("PATCH", "/nodes/") == []
    assert tf.state(G)["id"] == "prod/workers"
    assert tf.pools() == {the_pool(account)["metadata"]["name"]}


@pytest.mark.parametrize(
    ("kind", "group"),
    [("spotnodepool", AUTOSCALED), ("ondemandnodepool", ON_DEMAND)],
    ids=["spot", "on-demand"],
)
def test_a_moved_block(tf, account, fast, kind, group):
    account.add_cloudspace()
    group = group | {"labels": {"a": "b"}}
    pool = {k: v for k, v in group.items() if k != "on_demand"} | {"key": "old"}
    tf.configure(**{kind: pool})
    tf.apply()
    tf.configure(nodegroup=group | {"rotation_trigger": "1"})
    move(tf, f"spot_{kind}.x")
    assert_only_marked(tf, account)
    before = account.pools()
    tf.configure(nodegroup=group | {"rotation_trigger": "2"})
    tf.converge()
    assert len(account.pools() - before) == len(account.pools()) == 1


def test_a_move_and_a_new_class_in_one_apply(tf, account, fast):
    account.add_cloudspace()
    tf.configure(spotnodepool=GROUP | {"wait_for_nodes": True})
    tf.apply()
    start = len(account.ready_history()) - 1
    tf.configure(nodegroup=GROUP | {"server_class": LARGE})
    move(tf, "spot_spotnodepool.x")
    tf.converge().says("will be rotated")
    assert the_pool(account)["spec"]["serverClass"] == LARGE
    assert min(account.ready_history()[start:]) == 3


def test_a_move_from_the_official_provider(tf, account):
    account.add_cloudspace()
    name = account.add_pool(bidPrice="0.02", desired=3)
    stored = {k: v for k, v in GROUP.items() if k != "key"} | {"id": f"{account.namespace}/{name}"}
    source = f"registry.{'opentofu.org' if 'tofu' in tf.cli else 'terraform.io'}/rackerlabs/spot"
    tf.write_state({"spot_spotnodepool.x": stored}, source)
    tf.configure(nodegroup=GROUP)
    move(tf, "spot_spotnodepool.x")
    # The CLI starts the old provider for its schema alone, so ours can stand in for it.
    tf.add_to_mirror(source, "0.1.4", binary())
    tf.init()
    assert_only_marked(tf, account)


def test_only_a_node_pool_can_be_moved(tf, account):
    tf.write_state({"spot_cloudspace.x": {"id": "prod"}})
    tf.configure(nodegroup=GROUP)
    move(tf, "spot_cloudspace.x")
    tf.fails("plan").says("cannot become a spot_nodegroup")


@pytest.mark.core
def test_import_by_a_pools_name(tf, account):
    account.add_cloudspace()
    name = account.add_pool(bidPrice="0.02", desired=3)
    tf.configure(nodegroup=GROUP)
    tf.fails("import", G, "prod/nobody").says("No pool in", "CLOUDSPACE/KEY")
    tf.run("import", G, name)
    assert_only_marked(tf, account)


def test_a_group_is_destroyed_before_its_first_apply(tf, account):
    account.add_cloudspace()
    tf.configure(nodegroup=GROUP)
    name = account.add_pool()
    account.settle()
    tf.run("import", G, name)
    tf.run("destroy")
    assert account.pools() == set() and len(account.requests("PATCH", "/nodes/")) == 2


def test_a_pool_resource_does_not_delete_what_a_group_has_adopted(tf, account):
    account.add_cloudspace()
    tf.configure(spotnodepool=GROUP | {"key": None})
    tf.apply()
    tf.configure(spotnodepool=GROUP | {"key": None}, nodegroup=GROUP)
    tf.run("import", G, tf.state("spot_spotnodepool.x")["id"])
    tf.apply(f"-target={G}")
    tf.configure(nodegroup=GROUP)
    tf.converge().says("Kept, since a node group has adopted it")
    assert tf.pools() == account.pools() != set()


def add_group(account, key):
    name = account.add_pool(bidPrice="0.02", desired=1)
    marks = {PREFIX + "group": key, PREFIX + "key": key, PREFIX + "role": "serving"}
    account.change("spotnodepools", name, metadata={"annotations": marks})
    return name


@pytest.mark.clis("terraform")
def test_query_and_import_by_identity(tf, account):
    account.add_cloudspace()
    add_group(account, "workers")
    account.add_pool()
    account.settle()
    tf.init()
    tf.write(
        "".join(
            f'list "spot_{kind}" "all" {{ provider = spot }}\n'
            for kind in ("nodegroup", "spotnodepool")
        ),
        "all.tfquery.hcl",
    )
    tf.run("query", "-generate-config-out=generated.tf").says("prod/workers")
    tf.converge().says("2 imported, 0 added, 0 changed")
    assert account.writes() == [] and tf.pools() == account.pools()


@pytest.mark.slow
@pytest.mark.threads
def test_200_groups_are_refreshed_from_two_lists(tf, account):
    account.add_cloudspace()
    account.switch(held="controller")
    group = GROUP | {"desired_server_count": 1}
    config, state = {}, {}
    for index in range(200):
        key = f"g{index}"
        pools = [{"name": add_group(account, key), "on_demand": False, "server_class": MEDIUM}]
        config[f"nodegroup__{key}"] = group | {"key": key}
        stored = {"id": f"prod/{key}", "pools": pools, "deletion_protection": False}
        state[f"spot_nodegroup.{key}"] = group | {"key": key} | stored
    tf.configure(**config)
    tf.write_state(state)
    account.forget_requests()
    tf.assert_empty_plan()
    paths = [each["path"].rpartition("/")[2] for each in account.requests(path="/namespaces/")]
    assert sorted(paths) == ["ondemandnodepools", "spotnodepools"]
