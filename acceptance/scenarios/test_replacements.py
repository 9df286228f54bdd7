"""No plan takes a running cluster's nodes away by surprise."""

import pytest

from harness.account import LARGE, MEDIUM
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet

POOLS = [*NODE_POOLS, "vmpool"]
BY_NAME = {kind: {"cloudspace_name": "${spot_cloudspace.x.cloudspace_name}"} for kind in NODE_POOLS}
BY_NAME["vmpool"] = {"vmcloudspace_name": "${spot_vmcloudspace.x.name}"}
TWO = FLEET["spotnodepool"] | {"desired_server_count": 2}


def refused(tf, *arguments):
    tf.account.forget_requests()
    run = tf.fails("apply", *arguments)
    assert tf.account.writes() == []
    return run


@pytest.mark.slow
def test_a_new_pool_that_spot_would_refuse(tf, account):
    tf.configure(**fleet())
    tf.converge()
    dear, abroad = {"server_class": "mh.vs1.2xlarge-dfw"}, {"server_class": "gp.vs1.medium-lon"}
    tf.configure(**fleet(spotnodepool=dear, vmpool=dear))
    text = refused(tf).says("with its 1 node.", "destroy with -refresh=false").text
    assert text.count("Error: Bid is under the minimum") == 2

    elsewhere = {"autopilotnodepool": {"region": "uk-lon-1"}}
    tf.configure(**fleet(**dict.fromkeys(POOLS, abroad) | elsewhere))
    assert refused(tf).text.count("Error: The pool would be in another region") == 4
    tf.configure(**fleet(cloudspace={"region": "uk-lon-1"}))
    refused(tf).says(f'{MEDIUM} is in us-central-dfw-1, but the cloudspace "prod" is in uk-lon-1')

    tf.configure(**fleet())
    account.switch(class_changes={MEDIUM: {"spec": {"minBidPricePerHour": "0.02"}}})
    refused(tf, "-replace=spot_spotnodepool.x").says("Bid is under the minimum")
    tf.configure(**fleet(spotnodepool=dear))
    tf.run("destroy", "-refresh=false").says("7 destroyed")


def test_where_it_cannot_be_sure_it_counts_the_nodes(tf, account, fast):
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=TWO)
    tf.converge()
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=TWO | {"cloudspace_name": "prdo"})
    tf.run("plan").says('"prdo" could not be found, so Spot may refuse the new pool. This plan')
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=TWO | {"server_class": LARGE})
    account.inject({"kind": "error-page", "match": "serverclasses"})
    tf.run("plan").says("could not be read, so Spot may refuse the new pool", "with its 2 nodes")


@pytest.mark.slow
def test_a_new_pool_that_its_neighbours_stand_in_the_way_of(tf, account, fast):
    bounds = {"autoscaling": {"min_nodes": 1, "max_nodes": 3}}
    config = fleet(spotnodepool=bounds, ondemandnodepool={"key": "k"})
    tf.configure(**config, spotnodepool__two=TWO)
    tf.converge()
    holder, scaled = (tf.state(f"spot_{kind}nodepool.x")["id"] for kind in ("ondemand", "spot"))
    larger = {"server_class": LARGE}

    tf.configure(**config, spotnodepool__two=TWO | larger | {"key": "k"})
    run = refused(tf, "-target=spot_spotnodepool.two")
    run.says(f'spot_ondemandnodepool "{holder}" has the key "k"', "with its 2 nodes")

    tf.configure(**config, spotnodepool__two=FLEET["spotnodepool"] | larger | bounds)
    tf.run("plan").says(f"has {scaled}, so it may refuse", "a fixed count. This plan deletes")
    tf.configure(
        **config | {"spotnodepool": config["spotnodepool"] | larger}, spotnodepool__two=TWO
    )
    assert "Another pool autoscales" not in tf.converge().says("1 added, 0 changed, 1 des").text


@pytest.mark.parametrize("change", [{"hacontrol_plane": True}, {"kubernetes_version": "1.34.9"}])
def test_a_doubtful_cloudspace_change_must_go_by_itself(tf, account, change):
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=TWO)
    tf.converge()
    tf.configure(cloudspace=CLOUDSPACE | change, spotnodepool=TWO | {"server_class": LARGE})
    refused(tf).says("one at a time", *change, "with its 2 nodes", "destroy with -refresh=false")
    tf.configure(cloudspace=CLOUDSPACE | change, spotnodepool=TWO)
    tf.apply()
    tf.configure(cloudspace=CLOUDSPACE | change, spotnodepool=TWO | {"server_class": LARGE})
    tf.converge().says("1 added, 0 changed, 1 destroyed")


@pytest.mark.clis("terraform", "tofu", "terraform-oldest")
def test_protection_is_found_at_plan(tf, account):
    protected = {"deletion_protection": True}
    parents = ["cloudspace", "vmcloudspace"]
    tf.configure(**fleet(**dict.fromkeys(parents, protected)))
    tf.apply()
    run = refused(tf, *(f"-replace=spot_{kind}.x" for kind in parents))
    assert run.text.count("Deletion protection is on") == 2
    tf.run("taint", "spot_cloudspace.x")
    refused(tf).says("Deletion protection is on", "untaint it")
    tf.run("untaint", "spot_cloudspace.x")

    tf.configure(**fleet(**dict.fromkeys(POOLS, protected)))
    tf.apply()
    assert tf.fails("destroy").text.count("Deletion protection is on") == 4
    run = refused(tf, *(f"-replace=spot_{kind}.x" for kind in parents))
    assert run.text.count("Deletion protection is on") == 4
    assert len(account.names()) == 7


def test_a_version_that_is_behind_blocks_nothing(tf, account):
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=TWO)
    tf.apply()
    account.change("cloudspaces", "prod", spec={"kubernetesVersion": "1.32.9"})
    tf.assert_empty_plan().says("runs 1.32.9", "1.31.1 is not applied")
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=TWO | {"server_class": LARGE})
    tf.converge().says("1 added, 0 changed, 1 destroyed")
    assert [each["method"] for each in account.writes()] == ["DELETE", "POST"]


@pytest.mark.parametrize("cause", ["change", "-replace", "taint"])
def test_pools_that_have_their_cloudspaces_name_are_replaced_with_it(tf, account, cause):
    tf.configure(**fleet(**BY_NAME))
    tf.apply()
    before, flags = account.names(), []
    if cause == "change":
        changes = {"cloudspace": {"cni": "cilium"}, "vmsshkey": {"name": "other"}}
        tf.configure(**fleet(**BY_NAME, **changes))
    for address in ("spot_cloudspace.x", "spot_vmcloudspace.x"):
        if cause == "taint":
            tf.run("taint", address)
        flags += [f"-replace={address}"] * (cause == "-replace")
    run = tf.converge(*flags).says("is being replaced, and so is this pool")
    if cause != "-replace":
        run.says("These pools go with it")
    account.settle()
    assert tf.tracked() == account.names() and len(account.names()) == 7
    assert not [name for plural, name in before & account.names() if plural.endswith("pools")]


def test_a_pool_with_no_dependency_on_its_cloudspace_gets_a_warning(tf, account):
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=POOL)
    tf.apply()
    tf.run("plan", "-replace=spot_cloudspace.x", codes=[0, 1]).says("no dependency on")
    tf.configure(cloudspace=CLOUDSPACE | {"cni": "cilium"}, spotnodepool=POOL)
    tf.run("plan").says("no dependency on")
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=POOL | {"deletion_protection": True})
    tf.apply()
    tf.configure(spotnodepool=POOL | {"deletion_protection": True})
    refused(tf).says("Deletion protection is on")


@pytest.mark.slow
def test_a_keys_description_replaces_nothing(tf, account):
    tf.configure(**fleet(vmsshkey={"description": "old"}))
    tf.apply()
    for description in ("new", None):
        tf.configure(**fleet(vmsshkey={"description": description}))
        tf.converge().says("0 added, 1 changed, 0 destroyed", "only saved in state")
        assert account.writes() == []
    tf.run("plan", "-destroy").says("The VM cloudspace will be destroyed", "with 1 server:")
