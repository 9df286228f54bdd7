"""A valid configuration of each kind, and the specs that it stands for."""

from .account import MEDIUM, REGION

PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample"
IN_CLOUDSPACE = {"cloudspace_name": "${spot_cloudspace.x.id}"}

FLEET = {
    "cloudspace": {"name": "prod", "region": REGION, "kubernetes_version": "1.31.1"},
    "spotnodepool": IN_CLOUDSPACE | {"server_class": MEDIUM, "bid_price": 0.012},
    "ondemandnodepool": IN_CLOUDSPACE | {"server_class": MEDIUM, "desired_server_count": 1},
    "autopilotnodepool": IN_CLOUDSPACE | {"total_vcpus": 8, "budget_per_hour": 0.5},
    "vmsshkey": {"name": "admin", "public_key": PUBLIC_KEY},
    "vmcloudspace": {"name": "vms", "region": REGION, "ssh_key_name": "${spot_vmsshkey.x.id}"},
    "vmpool": {
        "vmcloudspace_name": "${spot_vmcloudspace.x.id}",
        "server_class": MEDIUM,
        "bid_price": 0.012,
    },
}
NODE_POOLS = ["spotnodepool", "ondemandnodepool", "autopilotnodepool"]

# A cloudspace and a pool for tests that make the cloudspace themselves, or no pool.
CLOUDSPACE = FLEET["cloudspace"]
POOL = FLEET["spotnodepool"] | {"cloudspace_name": "prod"}


def fleet(**changes):
    """One of every kind, with some arguments changed."""
    return {kind: arguments | changes.get(kind, {}) for kind, arguments in FLEET.items()}


def addresses(kinds=FLEET):
    return [f"spot_{kind}.x" for kind in kinds]
