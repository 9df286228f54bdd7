"""Create, import, update in place, replace and destroy, for every kind."""

import pytest

from harness.account import LARGE, MEDIUM, REGION
from harness.kinds import FLEET, NODE_POOLS, PUBLIC_KEY, addresses, fleet

TAINTS = [
    {"key": "gpu", "value": "yes", "effect": "NoSchedule"},
    {"key": "bare", "effect": "NoExecute"},
]
METADATA = {"labels": {"team": "web"}, "annotations": {"example.com/note": "hi"}, "taints": TAINTS}
METADATA_SPEC = {
    "customLabels": {"team": "web"},
    "customAnnotations": {"example.com/note": "hi"},
    "customTaints": TAINTS,
}


@pytest.mark.core
def test_apply_import_and_destroy(tf, account):
    config = fleet(**dict.fromkeys(NODE_POOLS, METADATA), vmpool={"user_data": "#cloud-config\n"})
    config["spotnodepool__auto"] = FLEET["spotnodepool"] | {
        "autoscaling": {"min_nodes": 2, "max_nodes": 5}
    }
    tf.configure(**config)
    tf.init()
    tf.converge()

    reference = {"namespace": account.namespace}
    in_prod = {"cloudSpace": "prod", "serverClass": MEDIUM}
    expected = [
        {
            "region": REGION,
            "kubernetesVersion": "1.31.1",
            "cni": "calico",
            "HAControlPlane": False,
            "gpuEnabled": False,
            "deploymentType": "gen2",
            "cloud": "default",
        },
        in_prod | METADATA_SPEC | {"bidPrice": "0.012", "desired": 1},
        in_prod
        | {
            "bidPrice": "0.012",
            "desired": 2,
            "autoscaling": {"enabled": True, "minNodes": 2, "maxNodes": 5},
        },
        in_prod | METADATA_SPEC | {"desired": 1},
        METADATA_SPEC
        | {
            "cloudSpace": "prod",
            "region": REGION,
            "vcpu": {"total": 8},
            "budgetPerHour": "0.5",
            "memoryPerVCPU": "any",
            "allocationStrategy": "LowestPrice",
        },
        {"publicKey": PUBLIC_KEY},
        {"region": REGION, "vmSshKeyRef": reference | {"name": "admin"}},
        {
            "vmCloudSpace": "vms",
            "vmCloudSpaceRef": reference | {"name": "vms"},
            "serverClass": MEDIUM,
            "bidPrice": "0.012",
            "desired": 1,
            "poolType": "spot",
            "vmImage": "ubuntu24.04",
            "vmUserData": "I2Nsb3VkLWNvbmZpZwo=",
        },
    ]
    sent = [write["body"]["spec"] for write in account.writes()]
    assert len(sent) == len(expected)
    assert [spec for spec in expected if spec not in sent] == []
    assert account.only("ondemandnodepools")["metadata"]["labels"] == {
        "ngpc.rxt.io/cloudspace": "prod"
    }
    assert tf.tracked() == account.names()
    assert tf.state("spot_spotnodepool.auto")["desired_server_count"] is None
    assert tf.state("spot_spotnodepool.auto")["max_hourly_cost"] == 0.06

    ids = {address: instance["attributes"]["id"] for address, instance in tf.instances().items()}
    (tf.path / "terraform.tfstate").unlink()
    account.forget_requests()
    for index, (address, name) in enumerate(ids.items()):
        tf.run("import", address, f"{account.namespace}/{name}" if index % 2 else name)
    tf.assert_empty_plan()
    assert account.writes() == []

    tf.run("destroy")
    assert account.names() == tf.tracked() == set()


def metadata_steps():
    taint = {"key": "a", "effect": "NoSchedule"}
    steps = [
        ("taints", [taint], {"customTaints": [taint]}),
        ("taints", TAINTS, {"customTaints": TAINTS}),
        ("taints", None, {"customTaints": None}),
    ]
    for name, key in (("labels", "customLabels"), ("annotations", "customAnnotations")):
        steps += [
            (name, {"a": "1", "b": "2", "c": "3"}, {key: {"a": "1", "b": "2", "c": "3"}}),
            (name, {"a": "1", "b": ""}, {key: {"b": "", "c": None}}),
            (name, None, {key: {"a": None, "b": None}}),
        ]
    return steps


def steps_of(attribute, key, *values, encode=lambda value: value):
    return [(attribute, value, {key: None if value is None else encode(value)}) for value in values]


WEBHOOK_STEPS = steps_of(
    "preemption_webhook", "webhook", "https://a.example/", "https://b.example/?x=1&y", None
)
BID_STEPS = steps_of("bid_price", "bidPrice", 0.1, 0.04, encode=str)
COUNT_STEPS = steps_of("desired_server_count", "desired", 3, 0)

# For each kind, in order: an argument, its new value, and the whole patch that this must send.
STEPS = {
    "cloudspace": [
        *WEBHOOK_STEPS,
        *steps_of("kubernetes_version", "kubernetesVersion", "1.32.9", "1.33.0"),
        *steps_of("hacontrol_plane", "HAControlPlane", True, False),
    ],
    "spotnodepool": [
        *metadata_steps(),
        *BID_STEPS,
        (
            "autoscaling",
            {"min_nodes": 1, "max_nodes": 3},
            {"autoscaling": {"enabled": True, "minNodes": 1, "maxNodes": 3}},
        ),
        (
            "autoscaling",
            {"max_nodes": 4},
            {"autoscaling": {"enabled": True, "minNodes": None, "maxNodes": 4}},
        ),
        ("autoscaling", None, {"autoscaling": {"enabled": False}}),
        *COUNT_STEPS,
    ],
    "ondemandnodepool": [*metadata_steps(), *COUNT_STEPS],
    "autopilotnodepool": [
        *metadata_steps(),
        *steps_of("total_vcpus", "vcpu", 16, encode=lambda total: {"total": total}),
        *steps_of("budget_per_hour", "budgetPerHour", 1.25, encode=str),
        *steps_of("memory_per_vcpu", "memoryPerVCPU", "4", "any"),
        ("vcpus_per_node", {"min": 2, "max": 8}, {"vcpuPerNode": {"min": 2, "max": 8}}),
        ("vcpus_per_node", {"min": 4}, {"vcpuPerNode": {"min": 4, "max": None}}),
        ("vcpus_per_node", None, {"vcpuPerNode": None}),
    ],
    "vmcloudspace": WEBHOOK_STEPS,
    "vmpool": [*BID_STEPS, *COUNT_STEPS],
}


@pytest.mark.core
@pytest.mark.slow
def test_each_change_is_one_patch_of_that_field(tf, account):
    config = fleet()
    tf.configure(**config)
    tf.apply()
    objects = account.names()
    for index in range(max(map(len, STEPS.values()))):
        expected = []
        for kind, steps in STEPS.items():
            if index < len(steps):
                attribute, value, spec = steps[index]
                config[kind][attribute] = value
                expected.append((f"{kind}s", {"spec": spec}))
        tf.configure(**config)
        tf.converge()
        sent = zip(
            (w["path"].split("/")[-2] for w in account.writes()), account.patches(), strict=True
        )
        assert sorted(sent) == sorted(expected)
    assert account.names() == objects


IMMUTABLE = {
    "cloudspace": {
        "name": "other",
        "region": "uk-lon-1",
        "cni": "cilium",
        "gpu_enabled": True,
        "deployment_type": "gen1",
    },
    "spotnodepool": {"cloudspace_name": "other", "server_class": LARGE},
    "ondemandnodepool": {"cloudspace_name": "other", "server_class": LARGE},
    "autopilotnodepool": {"cloudspace_name": "other"},
    "vmsshkey": {"name": "other", "public_key": PUBLIC_KEY + "2"},
    "vmcloudspace": {"name": "other", "region": "uk-lon-1", "ssh_key_name": "other"},
    "vmpool": {
        "vmcloudspace_name": "other",
        "server_class": LARGE,
        "pool_type": "ondemand",
        "image": "debian12",
        "user_data": "#!/bin/sh",
    },
}


@pytest.mark.parametrize(
    "kinds",
    [["cloudspace", "vmsshkey", "vmcloudspace"], [*NODE_POOLS, "vmpool"]],
    ids=["parents", "pools"],
)
@pytest.mark.slow
def test_each_immutable_change_plans_a_replacement(tf, kinds):
    present = FLEET if "vmpool" in kinds else kinds
    tf.configure(**{kind: FLEET[kind] for kind in present})
    tf.apply()
    # Plain names, and pools apart from their parents, so that one replacement brings on no other.
    parents = {kind: {"cloudspace_name": "prod"} for kind in NODE_POOLS}
    parents |= {"vmcloudspace": {"ssh_key_name": "admin"}, "vmpool": {"vmcloudspace_name": "vms"}}
    for index in range(max(len(IMMUTABLE[kind]) for kind in kinds)):
        changes = {k: list(IMMUTABLE[k].items())[index] for k in kinds if index < len(IMMUTABLE[k])}
        config = fleet(**parents)
        for kind, (attribute, value) in changes.items():
            config[kind][attribute] = value
        tf.configure(**{kind: config[kind] for kind in present})
        planned = {address: (c["actions"], c["replace_paths"]) for address, c in tf.plan().items()}
        assert planned == {
            f"spot_{kind}.x": (["delete", "create"], [[attribute]])
            for kind, (attribute, _) in changes.items()
        }


@pytest.mark.core
def test_replacing_a_parent_under_its_name_replaces_its_children(tf, account):
    tf.configure(**fleet())
    tf.apply()
    pool = tf.state("spot_spotnodepool.x")["id"]
    account.switch(delay=0.3)
    tf.configure(**fleet(cloudspace={"cni": "cilium"}, vmsshkey={"public_key": PUBLIC_KEY + "2"}))
    run = tf.converge()
    run.says("7 added, 0 changed, 7 destroyed", "Changing cni destroys", pool)
    assert account.only("cloudspaces")["spec"]["cni"] == "cilium"
    assert account.requests("PATCH") == []
    assert tf.tracked() == account.names()
    assert tf.state("spot_spotnodepool.x")["id"] != pool


def test_local_settings_write_nothing(tf, account):
    tf.configure(**fleet())
    tf.apply()
    stamps = [tf.state(address)["last_updated"] for address in addresses()]
    settings = {
        kind: {"timeouts": {"create": "1h", "update": "90s", "delete": "1h30m"}} for kind in FLEET
    }
    for kind in ("cloudspace", "spotnodepool", "ondemandnodepool", "vmpool"):
        settings[kind]["wait_until_ready"] = True
    settings["cloudspace"]["deletion_protection"] = True
    for config in (fleet(**settings), fleet()):
        tf.configure(**config)
        tf.converge().says("0 added, 7 changed")
        assert account.writes() == []
    assert [tf.state(address)["last_updated"] for address in addresses()] == stamps
    assert tf.state("spot_cloudspace.x")["deletion_protection"] is False


@pytest.mark.slow
def test_what_others_set_survives_a_saved_plan(tf, account):
    labelled = {kind: {"labels": {"ours": "1"}} for kind in NODE_POOLS}
    tf.configure(**fleet(**labelled))
    tf.apply()
    changes = {kind: {"labels": {"ours": "2"}} for kind in NODE_POOLS}
    changes |= {
        kind: {"preemption_webhook": "https://a.example/"}
        for kind in ("cloudspace", "vmcloudspace")
    }
    tf.configure(**fleet(**changes, vmpool={"bid_price": 0.02}))
    tf.plan()
    for plural, name in account.names():
        spec = {"unmodelled": "kept"} | (
            {"customLabels": {"theirs": "x"}} if "node" in plural else {}
        )
        account.change(plural, name, metadata={"labels": {"owner": "console"}}, spec=spec)
    tf.apply("saved").says("6 changed")
    for kind in FLEET:
        stored = account.only(f"{kind}s")
        assert (stored["spec"]["unmodelled"], stored["metadata"]["labels"]["owner"]) == (
            "kept",
            "console",
        )
        if kind in NODE_POOLS:
            assert stored["spec"]["customLabels"] == {"ours": "2", "theirs": "x"}
    # The next plan does show the foreign label, and removes that key alone.
    tf.converge()
    assert account.patches() == [{"spec": {"customLabels": {"theirs": None}}}] * 3


def test_a_default_never_resets_a_live_value(tf, account):
    chosen = {
        "cloudspace": {"cni": "cilium", "hacontrol_plane": True, "gpu_enabled": True},
        "spotnodepool": {"desired_server_count": 4},
        "autopilotnodepool": {"memory_per_vcpu": "8"},
        "vmpool": {"desired_server_count": 3, "image": "debian12", "pool_type": "ondemand"},
    }
    tf.configure(**fleet(**chosen))
    tf.apply()
    assert account.only("cloudspaces")["spec"]["type"] == "hosted"
    account.change(
        "cloudspaces", "prod", spec={"kubernetesVersion": "1.33.0", "deploymentType": "gen1"}
    )
    tf.configure(**fleet(cloudspace={"kubernetes_version": None}))
    tf.assert_empty_plan()
    tf.configure(
        **fleet(cloudspace={"kubernetes_version": None, "preemption_webhook": "https://a.example/"})
    )
    tf.converge()
    assert account.patches() == [{"spec": {"webhook": "https://a.example/"}}]
    assert tf.state("spot_cloudspace.x")["kubernetes_version"] == "1.33.0"


@pytest.mark.slow
def test_what_the_console_deleted_is_made_again_or_let_go(tf, account):
    tf.configure(**fleet())
    tf.apply()
    for command in ("apply", "destroy"):
        for plural, name in sorted(account.names(), key=lambda each: "cloudspaces" in each[0]):
            account.remove(plural, name)
        if command == "apply":
            tf.converge().says("7 added, 0 changed, 0 destroyed")
        else:
            tf.run("destroy", "-refresh=false").says("7 destroyed")
        assert tf.tracked() == account.names()


# Every disputed rule, turned from the reading that other tests use.
OTHER_RULES = {
    "ha_is_mutable": False,
    "ha_needs_hosted_type": False,
    "refuses_bid_under_market": True,
    "bid_step": "0.002",
    "one_autoscaling_pool": False,
    "allows_zero_servers": False,
    "control_plane_needs_pool": True,
    "deletion_cascades": False,
    "adds_cloudspace_label": True,
    "omits_empty_values": True,
    "honours_page_limit": False,
    "rotates_refresh_token": True,
    "refusal_code": 422,
    "ready_phase": "Healthy",
}


@pytest.mark.parametrize(
    "rules", [OTHER_RULES, {"adds_empty_values": True}], ids=["turned", "empties"]
)
@pytest.mark.slow
def test_the_life_cycle_holds_under_the_other_reading_of_each_rule(tf, account, rules):
    account.switch(**rules)
    scaled = {"autoscaling": {"min_nodes": 1, "max_nodes": 3}, "wait_until_ready": True}
    config = fleet(
        cloudspace={"wait_until_ready": True, "hacontrol_plane": False, "gpu_enabled": False},
        spotnodepool=scaled,
    )
    tf.configure(**config)
    tf.converge()
    config["spotnodepool"] |= {"bid_price": 0.02, "labels": {}}
    tf.configure(**config)
    tf.converge()
    assert account.patches() == [{"spec": {"bidPrice": "0.02"}}]
    tf.run("destroy")
    assert account.names() == set()
