"""Random valid configurations, with changes made behind Terraform's back in between."""

import base64
import random

import pytest

from harness.account import LARGE, MEDIUM, Account
from harness.kinds import FLEET, NODE_POOLS, fleet
from harness.workspace import Workspace

TEXTS = [None, {}, {"a": "1"}, {"a": "", "b/c": "é\n"}, {"a": "2", "d": "4"}]
TAINTS = [
    None,
    [],
    [{"key": "a", "effect": "NoSchedule"}],
    [
        {"key": "b", "value": "1", "effect": "NoExecute"},
        {"key": "a", "value": "", "effect": "NoSchedule"},
    ],
]
METADATA = {"labels": TEXTS, "annotations": TEXTS, "taints": TAINTS}
WEBHOOKS = {"preemption_webhook": [None, "", "https://a.example/", "https://b.example/"]}
BIDDING = {
    "server_class": [MEDIUM, LARGE],
    "bid_price": [0.012, 0.04, 0.1, 1],
    "desired_server_count": [None, 0, 1, 4],
    "wait_until_ready": [None, True],
}
CHOICES = {
    "cloudspace": WEBHOOKS
    | {
        "cni": [None, "calico", "cilium"],
        "hacontrol_plane": [None, True, False],
        "wait_until_ready": [None, True],
    },
    "spotnodepool": METADATA
    | BIDDING
    | {
        "autoscaling": [
            None,
            None,
            {"min_nodes": 2, "max_nodes": 3},
            {"max_nodes": 6},
            {"min_nodes": 0, "max_nodes": 1},
        ]
    },
    "ondemandnodepool": METADATA
    | {"server_class": [MEDIUM, LARGE], "desired_server_count": [0, 1, 3]},
    "autopilotnodepool": METADATA
    | {
        "total_vcpus": [4, 8],
        "budget_per_hour": [0.5, 2],
        "memory_per_vcpu": [None, "4", "any"],
        "vcpus_per_node": [None, {}, {"min": 2}, {"min": 2, "max": 8}],
    },
    "vmsshkey": {"description": [None, "", "laptop"]},
    "vmcloudspace": WEBHOOKS,
    "vmpool": BIDDING | {"image": [None, "debian12"], "user_data": [None, "#cloud-config\n"]},
}

FOREIGN_METADATA = [
    {"customLabels": {"z": "9"}},
    {"customAnnotations": None},
    {"customTaints": [{"key": "z", "effect": "NoExecute"}]},
]
DRIFT = {
    "cloudspace": [{"webhook": "https://z.example/"}, {"HAControlPlane": True}],
    "spotnodepool": [
        *FOREIGN_METADATA,
        {"bidPrice": "0.070"},
        {"desired": 2},
        {"autoscaling": {"enabled": True, "minNodes": 1, "maxNodes": 8}},
        {"autoscaling": {"enabled": False}},
    ],
    "ondemandnodepool": [*FOREIGN_METADATA, {"desired": 7}],
    "autopilotnodepool": [*FOREIGN_METADATA, {"vcpuPerNode": {"max": 16}}, {"memoryPerVCPU": "8"}],
    "vmsshkey": [{"unmodelled": 1}],
    "vmcloudspace": [{"webhook": None}],
    "vmpool": [{"desired": 2}, {"bidPrice": "0.5"}],
}


def bare(value):
    """Without the parts that mean nothing: null, "" and empty collections."""
    if isinstance(value, list):
        value = [{k: v for k, v in each.items() if v} for each in value]
    return None if value in ("", {}, []) else value


def stored_arguments(spec):
    """The test's own reading of a spec."""
    scaling = spec.get("autoscaling", {})
    bounds = {"min_nodes": scaling.get("minNodes"), "max_nodes": scaling.get("maxNodes")}
    plain = {
        "preemption_webhook": "webhook",
        "cni": "cni",
        "hacontrol_plane": "HAControlPlane",
        "server_class": "serverClass",
        "desired_server_count": "desired",
        "labels": "customLabels",
        "annotations": "customAnnotations",
        "taints": "customTaints",
        "memory_per_vcpu": "memoryPerVCPU",
        "vcpus_per_node": "vcpuPerNode",
        "image": "vmImage",
    }
    return {name: spec.get(key) for name, key in plain.items()} | {
        "bid_price": float(spec.get("bidPrice", 0)),
        "budget_per_hour": float(spec.get("budgetPerHour", 0)),
        "total_vcpus": spec.get("vcpu", {}).get("total"),
        "user_data": base64.b64decode(spec.get("vmUserData", "")).decode(),
        "autoscaling": {k: v for k, v in bounds.items() if v} if scaling.get("enabled") else None,
    }


KEPT_WHEN_UNSET = {"cni", "hacontrol_plane", "desired_server_count", "memory_per_vcpu", "image"}


def assert_matches(kind, arguments, stored, before):
    found = stored_arguments(stored["spec"])
    for name in CHOICES[kind].keys() - {"wait_until_ready", "description"}:
        wanted = arguments.get(name)
        if name == "autoscaling" and wanted:
            wanted = {k: v for k, v in wanted.items() if v}
        if wanted is None and name in KEPT_WHEN_UNSET:
            same_object = before and before["metadata"]["uid"] == stored["metadata"]["uid"]
            if not same_object or arguments.get("autoscaling"):
                continue
            wanted = stored_arguments(before["spec"])[name]
        assert bare(found[name]) == bare(wanted), f"{kind}.{name}"


def ask_for_a_server(tf, config):
    for arguments in config.values():
        if arguments.get("desired_server_count") == 0:
            arguments["desired_server_count"] = 1
        if (bounds := arguments.get("autoscaling")) and not bounds.get("min_nodes"):
            arguments["autoscaling"] = bounds | {"min_nodes": 1}


def change_the_cloudspace_first(tf, config):
    tf.apply("-target=spot_cloudspace.x")


def apply_with_advice(tf, config):
    """Follows, once each, the ways out of a plan that refuses to replace a pool."""
    ways_out = {
        "Error: Spot refuses a pool of no servers": ask_for_a_server,
        "Error: Apply these changes one at a time": change_the_cloudspace_first,
    }
    while True:
        tf.configure(**config)
        tf.account.forget_requests()
        if not (run := tf.run("apply", codes=(0, 1))).code:
            break
        error = next((each for each in ways_out if each in run.text), None)
        assert error and tf.account.writes() == [], run.stderr
        ways_out.pop(error)(tf, config)
    tf.assert_empty_plan()


def run_sequence(tf, chance, steps):
    account, config = tf.account, fleet()
    account.switch(**{chance.choice(["omits_empty_values", "adds_empty_values"]): True})
    tf.env["TFPLUGIN6_CLOCK_RATE"] = "5"
    for _ in range(steps):
        for kind, choices in CHOICES.items():
            config[kind] |= {
                name: chance.choice(values)
                for name, values in choices.items()
                if chance.random() < 0.35
            }
        if config["spotnodepool"].get("autoscaling"):
            config["spotnodepool"]["desired_server_count"] = None
        for plural, name in sorted(account.names()):
            if chance.random() < 0.4:
                account.change(plural, name, spec=chance.choice(DRIFT[plural[:-1]]))
            elif plural[:-1] in [*NODE_POOLS, "vmpool"] and chance.random() < 0.15:
                account.remove(plural, name)
        before = {kind: next(iter(account.all(f"{kind}s")), None) for kind in FLEET}
        apply_with_advice(tf, config)
        assert tf.tracked() == account.names()
        for kind in FLEET:
            assert_matches(kind, config[kind], account.only(f"{kind}s"), before[kind])


@pytest.mark.slow
def test_each_apply_succeeds_matches_and_converges(cli, tmp_path, request, record_property):
    sequences, steps = (10, 25) if request.config.getoption("long") else (1, 8)
    for index in range(sequences):
        seed = f"{request.config.getoption('seed')} {cli} {index}"
        print(f"seed: {seed}")
        run_sequence(Workspace(cli, tmp_path / str(index), Account()), random.Random(seed), steps)
    record_property("random applies", sequences * steps)
