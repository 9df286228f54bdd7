"""Plans tell the truth before money is spent."""

import pytest

from harness.account import LARGE, MEDIUM
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet

BIDDERS = ["spotnodepool", "vmpool"]
WO = {"preemption_webhook_wo": "https://a.example/"}

INVALID = [
    *((kind, {"bid_price": 0.0125}, "nearest valid bids are 0.012 and 0.013") for kind in BIDDERS),
    ("spotnodepool", {"bid_price": 0.0004}, "nearest valid bids are 0.001 and 0.002"),
    ("spotnodepool", {"bid_price": -1}, "bid_price is -1. It must be above 0"),
    ("spotnodepool", {"desired_server_count": 1.5}, "desired_server_count is 1.5"),
    (
        "spotnodepool",
        {"desired_server_count": 1, "autoscaling": {"max_nodes": 2}},
        "desired_server_count or autoscaling, not both",
    ),
    (
        "spotnodepool",
        {"autoscaling": {"min_nodes": 3, "max_nodes": 2}},
        "min_nodes is 3, which is more",
    ),
    ("spotnodepool", {"taints": [{"key": "a", "effect": "Never"}]}, 'taints[0].effect is "Never"'),
    (
        "spotnodepool",
        {"taints": [{"key": "", "effect": "NoExecute"}]},
        "taints[0].key must not be empty",
    ),
    ("spotnodepool", {"taints": [None]}, "taints[0] is required"),
    ("spotnodepool", {"labels": {"a": "b\0c"}}, 'labels["a"] holds a NUL'),
    ("ondemandnodepool", {"annotations": {"a\0b": "c"}}, "map key with a NUL"),
    ("ondemandnodepool", {"cloudspace_name": ""}, 'cloudspace_name is ""'),
    ("ondemandnodepool", {"server_class": "a/b"}, 'server_class is "a/b"'),
    ("autopilotnodepool", {"vcpus_per_node": {"min": 4, "max": 2}}, "min is more than max"),
    ("autopilotnodepool", {"total_vcpus": 0}, "total_vcpus is 0"),
    ("cloudspace", {"cloudspace_name": "other"}, 'name is "prod" but cloudspace_name is "other"'),
    ("cloudspace", {"name": None}, "Set at least one of: name, cloudspace_name"),
    ("cloudspace", {"name": "Prod"}, 'name is "Prod"'),
    ("cloudspace", {"kubernetes_version": "v1.31"}, "three numbers"),
    ("cloudspace", {"cni": "flannel"}, "one of: calico, cilium, byocni"),
    (
        "cloudspace",
        {"preemption_webhook": "a.example"},
        "preemption_webhook must be an http or https URL",
    ),
    ("cloudspace", {"timeouts": {"create": "10"}}, 'timeouts.create is "10"'),
    ("cloudspace", WO, "preemption_webhook_wo_version together"),
    (
        "cloudspace",
        WO | {"preemption_webhook_wo_version": 1, "preemption_webhook": "https://b/"},
        "preemption_webhook_wo, not both",
    ),
    ("spotnodepool", {"name": "workers"}, "name is set by the provider"),
    ("vmpool", {"max_hourly_cost": 0.001}, "max_hourly_cost is set by the provider"),
    ("vmsshkey", {"public_key": "-----BEGIN OPENSSH PRIVATE KEY-----"}, "That is a private key"),
]


def test_invalid_arguments_are_explained_offline(tf, account):
    config = {f"{kind}__n{n}": FLEET[kind] | change for n, (kind, change, _) in enumerate(INVALID)}
    tf.configure(**fleet(), **config)
    run = tf.fails("validate").says(*(phrase for _, _, phrase in INVALID))
    assert run.text.count("Error:") == len(INVALID)
    assert account.requests() == []


@pytest.mark.parametrize("kind", BIDDERS)
def test_a_low_bid_warns_with_both_figures(tf, account, fast, kind):
    account.set_market(LARGE, "0.030000")
    tf.configure(**fleet(**{kind: {"server_class": LARGE, "bid_price": 0.02}}))
    tf.apply().says("under the market price", "minimum bid is 0.01 and the market price is 0.03")
    assert "under the market" not in tf.assert_empty_plan().text
    tf.configure(**fleet(**{kind: {"server_class": LARGE, "bid_price": 0.005}}))
    tf.fails("apply").says(
        "Bid is under the minimum",
        "Spot refused bid_price",
        "minimum bid price of 0.010000",
        "run again",
    )
    assert tf.state(f"spot_{kind}.x")["bid_price"] == 0.02


@pytest.mark.parametrize("kind", [*BIDDERS, "ondemandnodepool"])
def test_classes_are_checked(tf, account, kind):
    tf.configure(**fleet(**{kind: {"server_class": "gp.vs1.meduim-dfw"}}))
    tf.fails("plan").says("Unknown server class", f"nearest names are: {MEDIUM},")
    parent = (
        {"vmcloudspace_name": "${spot_vmcloudspace.x.name}"}
        if kind == "vmpool"
        else {"cloudspace_name": "${spot_cloudspace.x.name}"}
    )
    account.switch(class_changes={"gp.vs1.medium-lon": {"spec": {"availability": "deprecated"}}})
    tf.configure(**fleet(**{kind: parent | {"server_class": "gp.vs1.medium-lon"}}))
    tf.run("plan").says("is in uk-lon-1", "is in us-central-dfw-1", "Spot is retiring")


def test_regions_and_versions_are_checked(tf, account):
    tf.configure(**fleet(cloudspace={"region": "uk-lon"}, vmcloudspace={"region": "aus-syd-2"}))
    tf.fails("plan").says("nearest names are: uk-lon-1", "nearest names are: aus-syd-1")
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": "1.9.0"})
    tf.run("plan").says("not among the versions that Spot lists: 1.29.6,")
    account.add_cloudspace(region="uk-lon-1")
    tf.configure(spotnodepool=POOL)
    tf.run("plan").says('"prod" is in uk-lon-1')


def test_a_retired_class_or_a_broken_catalogue_blocks_nothing(tf, account, fast):
    account.inject({"kind": "error-page", "match": "serverclasses|regions|version-matrix"})
    tf.configure(**fleet(cloudspace={"kubernetes_version": None}))
    tf.converge().says("Using a built-in Kubernetes version")
    account.inject()
    account.switch(class_changes={MEDIUM: None})
    tf.assert_empty_plan()
    tf.fails("plan", "-replace=spot_vmpool.x").says("Unknown server class")
    tf.configure(
        **fleet(
            cloudspace={"kubernetes_version": None},
            **{kind: {"bid_price": 0.02} for kind in BIDDERS},
        )
    )
    tf.converge().says("2 changed")


def test_versions_only_move_forward(tf, account):
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": None})
    assert tf.plan()["spot_cloudspace.x"]["after_unknown"]["kubernetes_version"] is True
    tf.converge("saved")
    assert tf.state("spot_cloudspace.x")["kubernetes_version"] == "1.35.9"
    tf.configure(cloudspace=CLOUDSPACE | {"preemption_webhook": "https://a.example/"})
    tf.converge().says("Warning: The cluster runs a newer Kubernetes", "runs 1.35.9")
    assert account.patches() == [{"spec": {"webhook": "https://a.example/"}}]
    tf.run("destroy").says("1 destroyed")


def test_an_upgrade_is_checked_against_the_matrix_and_the_live_version(tf, account):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": "1.33.0"})
    tf.plan()
    tf.planned.says("upgrades from 1.31.1 that Spot lists: 1.32.9")
    account.change("cloudspaces", "prod", spec={"kubernetesVersion": "1.34.9"})
    tf.converge("saved").says("runs 1.34.9")
    assert account.writes() == []


def test_gen1_and_unreported_fields_never_replace(tf, account):
    account.add_cloudspace(deploymentType="gen1", cni=None)
    tf.configure(cloudspace=CLOUDSPACE | {"deployment_type": "gen2"})
    tf.run("import", "spot_cloudspace.x", "prod")
    tf.fails("plan").says("gen1 cloudspace cannot become gen2")
    for cni in ("cilium", "byocni"):
        tf.configure(cloudspace=CLOUDSPACE | {"cni": cni})
        tf.converge().says("0 added, 1 changed, 0 destroyed", "Recorded, but not applied")
        assert account.writes() == []


def test_a_refused_ha_change_loses_nothing_and_names_replace(tf, account):
    account.switch(ha_is_mutable=False)
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    tf.configure(cloudspace=CLOUDSPACE | {"hacontrol_plane": True})
    tf.fails("apply").says(
        'update cloudspace "prod"',
        "Spot refused hacontrol_plane",
        "vcloudspace.ngpc.rxt.io",
        "-replace",
    )
    assert tf.state("spot_cloudspace.x")["hacontrol_plane"] is False


def test_losing_a_cloudspace_warns_of_all_that_goes_with_it(tf, account):
    tf.configure(cloudspace=CLOUDSPACE | {"cni": "cilium", "hacontrol_plane": True})
    tf.apply()
    pools = [
        account.add_pool(),
        account.add(
            "ondemandnodepools", {"cloudSpace": "prod", "serverClass": MEDIUM, "desired": 1}
        ),
    ]
    account.settle()
    tf.configure(cloudspace={"name": "prod", "region": "uk-lon-1"})
    lost = "kubernetes_version (now 1.31.1), cni (now cilium), hacontrol_plane (now true)."
    tf.run("plan").says("Changing region destroys", *pools, lost)
    tf.configure()
    account.switch(deletion_cascades=False)
    tf.apply().says("will be destroyed", *pools)
    assert [each["path"] for each in account.writes()] == [account.path("cloudspaces", "prod")]


@pytest.mark.core
def test_deletion_protection(tf, account):
    protected = CLOUDSPACE | {"deletion_protection": True}
    tf.configure(cloudspace=protected)
    tf.apply()
    account.forget_requests()
    tf.fails("destroy").says("Deletion protection is on")
    tf.fails("apply", "-replace=spot_cloudspace.x").says("Deletion protection is on")
    tf.configure(cloudspace=protected | {"cni": "cilium", "deletion_protection": False})
    tf.fails("plan").says("Deletion protection is on")
    assert account.writes() == []
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    tf.run("destroy").says("1 destroyed")


def test_the_name_twins(tf, account):
    tf.configure(cloudspace=CLOUDSPACE)
    tf.apply()
    for name in (None, "prod"):
        tf.configure(cloudspace=CLOUDSPACE | {"name": name, "cloudspace_name": "prod"})
        tf.assert_empty_plan()
    tf.configure(cloudspace=CLOUDSPACE | {"name": None, "cloudspace_name": "next"})
    tf.converge().says("1 added, 0 changed, 1 destroyed")
    assert account.names() == {("cloudspaces", "next")}


def test_status_is_unknown_in_an_update_and_cost_is_known(tf, account):
    account.set_market(MEDIUM, "0.015")
    counted = {"desired_server_count": 3, "wait_until_ready": False}
    tf.configure(**fleet(**dict.fromkeys(BIDDERS, counted)))
    tf.apply()
    tf.configure(
        **fleet(**dict.fromkeys(BIDDERS, counted | {"bid_price": 0.1, "wait_until_ready": True}))
    )
    for change in tf.plan().values():
        assert {"won_count", "bid_status", "last_updated"} <= change["after_unknown"].keys()
        assert (change["before"]["max_hourly_cost"], change["after"]["max_hourly_cost"]) == (
            0.036,
            0.3,
        )
    tf.converge("saved")
    assert [tf.state(f"spot_{kind}.x")["won_count"] for kind in BIDDERS] == [3, 3]


@pytest.mark.slow
def test_create_before_destroy(tf, account, fast):
    early = {"lifecycle": {"create_before_destroy": True}}
    config = fleet(**dict.fromkeys([*NODE_POOLS, "vmpool"], early))
    tf.configure(**config)
    tf.apply()
    tf.converge("-replace=spot_ondemandnodepool.x", "-replace=spot_spotnodepool.x")
    assert [each["method"] for each in account.writes() if "/spotnodepools" in each["path"]] == [
        "POST",
        "DELETE",
    ]
    objects = account.names()
    for kind in ("cloudspace", "vmcloudspace"):
        tf.fails("apply", f"-replace=spot_{kind}.x").says("already exists", "create_before_destroy")
        assert tf.tracked() == account.names() == objects
    tf.assert_empty_plan()
