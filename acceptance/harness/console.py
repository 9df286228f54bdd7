"""What a user might have made in the console."""

from .account import LARGE, MEDIUM, REGION
from .kinds import PUBLIC_KEY


def fill(account):
    """Makes every kind through Spot's API, and returns Account.names."""
    api = account.through_gateway()
    account.add_cloudspace(
        via=api, HAControlPlane=True, type="hosted", cni="cilium", webhook="https://a.example/"
    )
    account.add_cloudspace("old", via=api, deploymentType="gen1", cni=None)
    labelled = {
        "customLabels": {"a": "b"},
        "customAnnotations": {"c": ""},
        "customTaints": [{"key": "k", "effect": "NoExecute"}],
    }
    account.add_pool(via=api, bidPrice="0.100", **labelled)
    account.add_pool(via=api, desired=3, autoscaling={"enabled": True, "maxNodes": 5})
    account.add_pool(
        via=api,
        cloudSpace="old",
        customLabels={},
        customTaints=[],
        autoscaling={"enabled": False, "maxNodes": 2},
    )
    account.add(
        "ondemandnodepools",
        {"cloudSpace": "prod", "serverClass": LARGE, "desired": 0} | labelled,
        via=api,
    )
    autopilot = {
        "cloudSpace": "prod",
        "region": REGION,
        "vcpu": {"total": 4},
        "budgetPerHour": "0.30",
        "vcpuPerNode": {"min": 2},
    }
    account.add("autopilotnodepools", autopilot, via=api)
    account.add("vmsshkeys", {"publicKey": PUBLIC_KEY, "description": "laptop"}, "admin", api)
    reference = {"namespace": account.namespace}
    account.add(
        "vmcloudspaces",
        {"region": REGION, "vmSshKeyRef": reference | {"name": "admin"}},
        "vms",
        api,
    )
    machines = {
        "vmCloudSpace": "vms",
        "vmCloudSpaceRef": reference | {"name": "vms"},
        "serverClass": MEDIUM,
    }
    account.add(
        "vmpools",
        machines | {"bidPrice": "0.02", "desired": 2, "vmUserData": "IyEvYmluL3NoCg=="},
        via=api,
    )
    account.settle()
    assert (
        len(account.kube.call("GET", account.path("spotnodepools"))["items"]) == 4
    )  # One is Autopilot's.
    return account.names()
