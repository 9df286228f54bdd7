"""A keyed pool cannot be made twice, and an unkeyed one is not made twice in silence."""

import json
import re

import pytest

from harness.account import LARGE
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet
from harness.workspace import Workspace

POOLS = [*NODE_POOLS, "vmpool"]
KEYS = {kind: {"key": f"My_{kind}.1"} for kind in POOLS}
ANNOTATION = "terraform-provider-spot/key"


@pytest.mark.slow
def test_a_key_is_added_changed_and_removed_in_place(tf, account):
    tf.configure(**fleet())
    tf.apply()
    objects = account.names()
    for suffix in ("a", "b", None):
        keys = {kind: {"key": suffix and kind + suffix} for kind in POOLS}
        tf.configure(**fleet(**keys))
        tf.converge()
        expected = [{"metadata": {"annotations": {ANNOTATION: k["key"]}}} for k in keys.values()]
        assert sorted(account.patches(), key=str) == sorted(expected, key=str)
    assert account.names() == objects


def test_lookups_and_imports_show_it(tf, account):
    tf.configure(**fleet(**KEYS))
    tf.apply()
    sources = {f"spot_{kind}.x": KEYS[kind] for kind in POOLS} | {"spot_nodepools.all": {}}
    sources["spot_spotnodepool.scoped"] = KEYS["spotnodepool"] | {"cloudspace_name": "prod"}
    tf.configure_data(sources)
    name = tf.state("spot_vmpool.x")["id"]
    tf.run("state", "rm", "spot_vmpool.x")
    tf.run("import", "spot_vmpool.x", name)
    tf.converge().says("0 added, 0 changed")
    for kind in POOLS:
        assert tf.state(f"data.spot_{kind}.x")["name"] == tf.state(f"spot_{kind}.x")["id"]
    listed = {each["key"] for each in tf.state("data.spot_nodepools.all")["nodepools"]}
    assert listed == {KEYS[kind]["key"] for kind in NODE_POOLS}
    if tf.cli == "terraform":
        tf.write('list "spot_vmpool" "all" { provider = spot }', "all.tfquery.hcl")
        tf.init()
        tf.run("query").says(f"My_vmpool.1 ({name})")


def test_a_lookup_that_is_wrong_or_ambiguous(plugin, account):
    for cloudspace in ("a", "b"):
        annotations = {"annotations": {ANNOTATION: "k"}}
        account.change(
            "spotnodepools", account.add_pool(cloudSpace=cloudspace), metadata=annotations
        )
    for config, phrase in [
        ({"key": "k"}, "Set cloudspace_name too"),
        ({"key": "k", "cloudspace_name": "c"}, 'no spot node pool with the key "k" in c'),
        ({"key": "k", "name": "n"}, "not both"),
        ({"cloudspace_name": "a", "id": "n"}, "id or cloudspace_name, not both"),
    ]:
        assert phrase in plugin.read_data("spot_spotnodepool", **config)[1]


@pytest.mark.slow
def test_after_lost_state_the_apply_prints_the_imports_and_makes_nothing(tf, account, fast):
    tf.configure(**fleet(**KEYS))
    tf.apply()
    objects = account.names()
    tf.run("state", "rm", *(f"spot_{kind}.x" for kind in POOLS))
    account.forget_requests()
    run = tf.fails("apply").says("has the same key", "the apply will stop here")
    assert account.writes() == []
    commands = set(re.findall(r"terraform import (\w+)\.NAME (\S+)", run.text))
    assert len(commands) == 4
    for kind, name in commands:
        tf.run("import", f"{kind}.x", name)
    tf.assert_empty_plan()
    assert tf.tracked() == account.names() == objects


def stopped_by_key_check(tf, *arguments):
    """The CLI words this refusal as a fault of the provider's."""
    tf.account.forget_requests()
    run = tf.finish(tf.start("apply", *arguments), [1], blames_provider=True)
    assert tf.account.writes() == []
    return run.says("The key is taken")


@pytest.mark.clis("terraform", "tofu", "terraform-oldest")
@pytest.mark.slow
def test_lost_state_and_a_new_class_are_not_taken_for_a_rollout(tf, account, fast):
    kinds = ["spotnodepool", "ondemandnodepool", "vmpool"]
    tf.configure(**fleet(**KEYS))
    tf.apply()
    objects = account.names()
    imports = {kind: f"spot_{kind}.NAME {tf.state(f'spot_{kind}.x')['id']}" for kind in kinds}
    tf.run("state", "rm", *(f"spot_{kind}.x" for kind in kinds))
    tf.configure(**fleet(**KEYS | {kind: KEYS[kind] | {"server_class": LARGE} for kind in kinds}))
    tf.fails("plan").says("A pool with this key already exists", *imports.values())
    stopped_by_key_check(tf, "-refresh=false").says(*imports.values())
    assert account.names() == objects
    for kind, command in imports.items():
        tf.run("import", f"spot_{kind}.x", command.split()[1])
    tf.converge().says("3 added, 0 changed, 3 destroyed")
    assert tf.tracked() == account.names()


@pytest.mark.slow
def test_another_workspaces_pool_is_left_alone(cli, account, tmp_path):
    account.add_cloudspace()
    theirs, ours = (Workspace(cli, tmp_path / name, account) for name in "ab")
    pool = POOL | {"key": "k", "autoscaling": {"min_nodes": 1, "max_nodes": 3}}
    theirs.configure(spotnodepool=pool)
    ours.configure(spotnodepool=pool | {"server_class": LARGE})
    ours.plan()
    theirs.apply()
    name = theirs.state("spot_spotnodepool.x")["id"]
    stopped_by_key_check(ours, "saved").says(f"NAME {name}")
    stopped_by_key_check(ours).says(f"NAME {name}")

    ours.configure(spotnodepool=POOL | {"key": "other", "server_class": LARGE})
    ours.apply()
    ours.configure(spotnodepool=POOL | {"key": "k"})
    account.forget_requests()
    ours.fails("apply").says("A pool with this key already exists", name)
    assert account.writes() == []
    theirs.assert_empty_plan()


def test_a_renamed_resource_can_keep_its_key_in_another_class(tf, account, fast):
    tf.configure(**fleet(**KEYS))
    tf.apply()
    config = fleet(**KEYS)
    config["spotnodepool__renamed"] = config.pop("spotnodepool") | {"server_class": LARGE}
    tf.configure(**config)
    tf.converge().says("1 added, 0 changed, 1 destroyed")
    assert account.only("spotnodepools")["spec"]["serverClass"] == LARGE


def test_runs_that_race_make_one_pool(cli, account, tmp_path):
    account.add_cloudspace()
    account.inject({"kind": "late", "match": "GET .*spotnodepools/", "times": 2, "seconds": 1})
    racers = [Workspace(cli, tmp_path / name, account) for name in "ab"]
    for tf in racers:
        tf.env["TFPLUGIN6_CLOCK_RATE"] = "10"
        tf.configure(spotnodepool=POOL | {"key": "k"})
    runs = [tf.finish(run, [0, 1]) for tf, run in [(tf, tf.start("apply")) for tf in racers]]
    winner, loser = sorted(runs, key=lambda run: run.code)
    assert (winner.code, loser.code) == (0, 1)
    loser.says(f"NAME {account.only('spotnodepools')['metadata']['name']}")


def test_a_key_is_unique_across_kinds_and_can_be_used_again(tf, account, fast):
    keyed = {"key": "k"}
    tf.configure(**fleet(spotnodepool=keyed))
    tf.apply()
    tf.configure(**fleet(spotnodepool=keyed, ondemandnodepool=keyed))
    tf.fails("plan").says("Two pools have the same key")
    tf.configure(**fleet(ondemandnodepool=keyed))
    tf.fails("apply", "-target=spot_ondemandnodepool.x").says("A pool with this key already exists")
    tf.configure(**fleet(), spotnodepool__next=FLEET["spotnodepool"] | keyed)
    fast(2)
    tf.converge().says("1 added, 1 changed")
    assert tf.tracked() == account.names()


def test_lost_state_with_no_keys(tf, account, fast):
    config = {kind: FLEET[kind] for kind in ("cloudspace", *NODE_POOLS)}
    tf.configure(**config)
    tf.apply()
    objects = account.names()
    (tf.path / "terraform.tfstate").unlink()
    run = tf.fails("apply").says("A pool just like this one already exists", "It has 3 pools")
    blocks = re.findall(r'import { to = (\w+)\.pool_\w+ id = "(\S+)" }', run.text)
    blocks = [
        {"to": f"{kind}.x", "id": name} for kind, name in [*blocks, ("spot_cloudspace", "prod")]
    ]
    tf.write(json.dumps({"import": blocks}), "imports.tf.json")
    tf.converge().says("4 imported, 0 added")
    assert account.names() == objects


@pytest.mark.parametrize("has_cloudspace", [True, False])
def test_only_a_twin_that_is_not_managed_is_warned_of(tf, account, has_cloudspace):
    parent = {"cloudspace": CLOUDSPACE} if has_cloudspace else {}
    pool = FLEET["spotnodepool"] if has_cloudspace else POOL
    if not has_cloudspace:
        account.add_cloudspace()
    tf.configure(**parent, spotnodepool=pool | {"count": 2})
    tf.apply()
    tf.configure(**parent, spotnodepool=pool | {"count": 3})
    account.add_pool(desired=1, customLabels={"other": "pool"})
    assert "just like" not in tf.run("plan").text
    twin = account.add_pool(desired=1)
    tf.run("plan").says("just like", f"terraform import spot_spotnodepool.NAME {twin}")
