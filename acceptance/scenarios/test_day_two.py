"""A plan says what is wrong with the cluster, and nothing more."""

import json

import pytest

from harness.account import LARGE, MEDIUM
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet

GPU = "gpu.vs2.xlargeplusplus-sjc"


@pytest.mark.parametrize("kind", ["spotnodepool", "vmpool"])
def test_a_lost_auction_is_reported_and_a_pool_that_is_filling_is_not(tf, account, kind):
    account.switch(held="auction")
    tf.configure(**fleet(**{kind: {"desired_server_count": 10}}))
    tf.apply()
    assert "short of servers" not in tf.assert_empty_plan().text
    account.switch(held="")
    account.set_market(MEDIUM, "0.015")
    account.settle()
    tf.assert_empty_plan()
    said = tf.warnings()
    assert '10 servers. Spot\'s status for it is "Lost". Its bid is 0.012, and the market' in said
    assert "price is 0.015. Raise bid_price to 0.02" in said and "won 0 of 10" in said


@pytest.mark.parametrize(
    ("kind", "change", "status", "phrase"),
    [
        ("ondemandnodepool", {"desired_server_count": 3}, {}, "has reserved 0 of 3 servers"),
        ("autopilotnodepool", {}, {}, "has won 0 of 4 servers"),
        ("autopilotnodepool", {}, {"allocations": []}, "holds 0 of 8 vCPUs"),
    ],
)
def test_a_pool_that_stays_short_is_reported(tf, account, kind, change, status, phrase):
    account.add_cloudspace()
    account.switch(held="auction")
    tf.configure(**{kind: FLEET[kind] | {"cloudspace_name": "prod"} | change})
    tf.apply()
    account.settle()
    stored = account.only(f"{kind}s")
    stored["metadata"]["creationTimestamp"] = "2020-01-01T00:00:00Z"
    stored["status"] |= status
    account.inject({"kind": "reply", "match": f"{kind}s/", "body": json.dumps(stored)})
    assert "short of servers" not in tf.assert_empty_plan().text
    written = tf.state(f"spot_{kind}.x")["last_updated"]
    tf.write(tf.state_text().replace(written, "2020-01-01T00:00:00Z"), "terraform.tfstate")
    tf.assert_empty_plan().says(
        phrase, "Raise budget_per_hour" if "autopilot" in kind else "no more"
    )


def test_an_upgrade_that_does_not_finish(tf, account):
    tf.configure(cloudspace=CLOUDSPACE | {"wait_until_ready": True})
    tf.apply()
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": "1.34.9"})
    tf.run("plan").says("1.31.1 -> 1.32.9 -> 1.33.0 -> 1.34.9")
    account.switch(held="upgrade")
    tf.configure(cloudspace=CLOUDSPACE | {"kubernetes_version": "1.32.9"})
    tf.apply()
    account.settle()
    tf.apply().says("set to Kubernetes 1.32.9, but runs 1.31.1", "UpgradingControlPlane")
    state = tf.state("spot_cloudspace.x")
    assert (state["current_kubernetes_version"], state["upgrade_phase"]) == (
        "1.31.1",
        "UpgradingControlPlane",
    )
    account.switch(held="")
    account.settle()
    assert "not finished" not in tf.converge().text
    assert tf.state("spot_cloudspace.x")["current_kubernetes_version"] == "1.32.9"


def test_version_prefix(plugin):
    def read(prefix):
        return plugin.read_data("spot_kubernetes_versions", version_prefix=prefix)

    assert [read(prefix)[0]["latest"] for prefix in ("1.33", "1.33.", "1.33.0", "1", "")] == [
        *["1.33.0"] * 3,
        *["1.35.9"] * 2,
    ]
    assert read("1.33")[0]["upgrades"] == {"1.33.0": {"targets": ["1.34.9"]}}
    assert 'starts with "1.3". They are: 1.29.6' in read("1.3")[1]


def test_what_will_not_work_is_warned_of_at_plan(tf):
    metadata = {
        "labels": {"has space": "a", "Example.com/a": "b", "fine.example/a_b": "not fine"},
        "annotations": {"a/b/c": "any text"},
        "taints": [{"key": "-dash", "effect": "NoSchedule"}],
    }
    west = {"cloudspace": {"region": "us-west-sjc-1"}, "ondemandnodepool": {"server_class": GPU}}
    tf.configure(
        **fleet(
            **west,
            spotnodepool=metadata | {"server_class": GPU, "bid_price": 0.16},
            autopilotnodepool={"total_vcpus": 6},
        )
    )
    said = tf.warnings()
    for text in ("has space", "Example.com/a", "not fine", "a/b/c", "-dash"):
        assert f'"{text}" is not valid' in said
    assert (said.count("is not valid"), said.count("does not have gpu_enabled")) == (5, 2)
    assert "The smallest node that the pool allows has 4" in said

    west["cloudspace"]["gpu_enabled"] = True
    tf.configure(**fleet(**west, spotnodepool={"server_class": GPU, "bid_price": 0.16}))
    assert not any(each in tf.warnings() for each in ("GPU", "divides", "not valid"))


def test_what_spot_adds_or_respells_plans_nothing(tf, account):
    account.switch(adds_own_values=True)
    taints = [{"key": key, "effect": "NoSchedule"} for key in "abc"]
    own = {"labels": {"a": "b"}, "taints": taints}
    tf.configure(**fleet(spotnodepool=own, autopilotnodepool=own))
    tf.converge()
    tf.configure(**fleet(spotnodepool=own | {"taints": taints[:2]}, autopilotnodepool={}))
    tf.converge()
    assert tf.state("spot_spotnodepool.x")["labels"] == {"a": "b"}
    name = tf.state("spot_spotnodepool.x")["id"]
    account.change("spotnodepools", name, spec={"customLabels": {"from-console": "x"}})
    assert tf.actions() == {"spot_spotnodepool.x": ["update"]}


def test_defaults_that_spot_fills_in_replace_nothing(tf, account):
    key = FLEET["vmsshkey"]["public_key"]
    account.switch(rewrites={"vmUserData": "I2Nsb3VkLWNvbmZpZwo=", "publicKey": key})
    tf.configure(**fleet(vmsshkey={"public_key": f"{key} me@laptop\n"}))
    tf.converge()
    assert account.only("vmpools")["spec"]["vmUserData"]


@pytest.mark.slow
def test_an_update_leaves_known_what_it_does_not_change(tf, account):
    machines = {"desired_server_count": 2, "wait_until_ready": True}
    tf.configure(**fleet(vmpool=machines))
    tf.apply()
    account.settle()
    tf.configure(
        **fleet(cloudspace={"kubernetes_version": "1.32.9"}, vmpool=machines | {"bid_price": 0.01})
    )
    changes = tf.plan()
    for address, names in (
        ("spot_cloudspace.x", ["bids", "spotnodepool_ids"]),
        ("spot_vmpool.x", ["servers"]),
    ):
        for name in names:
            assert changes[address]["after"][name] == changes[address]["before"][name] != []
    tf.converge("saved")
    tf.configure(
        **fleet(
            cloudspace={"kubernetes_version": "1.32.9"},
            vmpool=machines | {"desired_server_count": 3},
        )
    )
    tf.converge()
    assert len(tf.state("spot_vmpool.x")["servers"]) == 3


@pytest.mark.slow
def test_costs_and_inventory(tf, account):
    two = {"desired_server_count": 2}
    config = fleet(
        spotnodepool=two | {"server_class": LARGE},
        ondemandnodepool=two,
        vmpool=two | {"pool_type": "ondemand"},
    )
    tf.configure(**config)
    tf.apply()
    for kind in ("ondemandnodepool", "vmpool"):
        assert tf.state(f"spot_{kind}.x")["max_hourly_cost"] == 0.038
    account.settle()
    sources = {f"spot_{kind}.x": {"id": tf.state(f"spot_{kind}.x")["id"]} for kind in FLEET}
    tf.configure_data(sources | {"spot_nodepools.x": {}, "spot_organization.x": {}})
    tf.converge()

    # The floor is above the market for the large class.
    expected = {
        "spotnodepool": (2, 0.02),
        "ondemandnodepool": (2, 0.038),
        "autopilotnodepool": (4, 0.004),
        "vmpool": (2, 0.038),
    }
    inventory = tf.state("data.spot_nodepools.x")
    listed = {each["name"]: each for each in inventory["nodepools"]}
    for kind, figures in expected.items():
        one = tf.state(f"data.spot_{kind}.x")
        for each in [one, listed[one["name"]]] if kind in NODE_POOLS else [one]:
            assert (each["won_count"], each["current_hourly_cost"]) == figures
            assert each["created_at"] == account.only(f"{kind}s")["metadata"]["creationTimestamp"]
    assert inventory["total_hourly_cost"] == 0.062
    assert tf.state("data.spot_ondemandnodepool.x")["max_hourly_cost"] == 0.038
    (allocation,) = tf.state("data.spot_autopilotnodepool.x")["allocations"]
    assert (allocation["bid_price"], allocation["market_price"]) == (0.06, 0.001)
    cloudspace = tf.state("data.spot_cloudspace.x")
    assert [each["ip_address"].startswith("203.0.113.") for each in cloudspace["servers"]] == [
        True
    ] * 8
    assert [(each["type"], each["status"]) for each in cloudspace["conditions"]] == [
        ("Ready", "True")
    ]
    organization = tf.state("data.spot_organization.x")
    assert (organization["id"], organization["namespace"]) == (account.id, account.namespace)

    account.inject({"kind": "reply", "match": "serverclasses", "status": 403})
    tf.converge()
    assert tf.state("data.spot_nodepools.x")["total_hourly_cost"] is None
    assert tf.state("spot_ondemandnodepool.x")["max_hourly_cost"] == 0.038
    tf.configure(**config | {"ondemandnodepool": FLEET["ondemandnodepool"]})
    assert tf.plan()["spot_ondemandnodepool.x"]["after"]["max_hourly_cost"] == 0.019
    account.inject()
    config["ondemandnodepool"]["server_class"] = LARGE
    tf.configure(**config)
    tf.configure_data({"spot_organization.x": {}})
    tf.converge()
    assert tf.state("spot_ondemandnodepool.x")["max_hourly_cost"] == 0.152


def test_the_hyperscalers_price_is_optional(plugin, account):
    account.inject({"kind": "reply", "match": "comparable", "status": 403})
    state, said = plugin.read_data("spot_price", server_class=LARGE)
    assert (state["hyperscaler_price"], state["recommended_bid"], said) == (None, "0.04", "")


@pytest.mark.parametrize("kind", ["spotnodepool", "vmpool"])
@pytest.mark.slow
def test_max_bid_price(tf, account, kind):
    tf.configure(**fleet(**{kind: {"bid_price": 0.015}}))
    tf.apply()
    tf.write('provider "spot" { max_bid_price = 0.013 }')
    tf.configure(**fleet(**{kind: {"bid_price": 0.015, "desired_server_count": 2}}))
    tf.converge()
    for change in ({"bid_price": 0.014}, {"bid_price": 0.015, "server_class": LARGE}):
        tf.configure(**fleet(**{kind: change}))
        account.forget_requests()
        tf.fails("apply").says("max_bid_price is 0.013")
        assert account.writes() == []
    tf.configure(**fleet(**{kind: {"bid_price": 0.013}}))
    tf.converge()


@pytest.mark.slow
def test_strict_stops_a_risky_change_and_nothing_else(tf, account):
    tf.write('provider "spot" { strict = true }')
    movable = {"key": "k", "wait_for_nodes": True, "lifecycle": {"create_before_destroy": True}}
    safe = {
        "cloudspace": CLOUDSPACE,
        "spotnodepool": FLEET["spotnodepool"],
        "spotnodepool__m": POOL | movable | {"depends_on": ["spot_cloudspace.x"]},
    }
    tf.configure(**safe)
    tf.apply()
    account.forget_requests()
    for config, arguments, phrase in [
        (
            safe | {"spotnodepool": safe["spotnodepool"] | {"server_class": LARGE}},
            [],
            "takes its nodes away",
        ),
        (safe, ["-replace=spot_spotnodepool.x"], "takes its nodes away"),
        (
            safe | {"spotnodepool": safe["spotnodepool"] | {"bid_price": 0.02}},
            [],
            "over the on-demand price",
        ),
        (safe | {"cloudspace": CLOUDSPACE | {"cni": "cilium"}}, [], "will be replaced"),
        ({"vmsshkey": FLEET["vmsshkey"]}, [], "will be destroyed"),
    ]:
        tf.configure(**config)
        tf.fails("apply", *arguments).says(phrase, "strict = true")
    assert account.writes() == []

    safe["spotnodepool__m"]["server_class"] = LARGE
    tf.configure(**safe)
    account.set_market(MEDIUM, "0.015")
    account.settle()
    tf.converge().says("short of servers", "1 added, 0 changed, 1 destroyed")
    tf.run("destroy")
    assert account.names() == set()


def test_a_pool_is_not_judged_by_another_new_cloudspace(tf):
    london = {
        "name": "${terraform_data.x.id}",
        "region": "uk-lon-1",
        "depends_on": ["spot_cloudspace.other"],
    }
    pool = FLEET["spotnodepool"] | {"server_class": "gp.vs1.medium-lon"}
    tf.configure(cloudspace__other=CLOUDSPACE, cloudspace=london, spotnodepool=pool)
    tf.write('resource "terraform_data" "x" {}')
    assert "another region" not in tf.warnings()
