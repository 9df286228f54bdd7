"""Large fleets, made without the time that applying them would take."""

import json
from concurrent.futures import ThreadPoolExecutor

from .account import MEDIUM, REGION
from .kinds import CLOUDSPACE, FLEET


def add_pools(account, count, prefix="f"):
    account.switch(held="controller")
    spec = {"cloudSpace": "prod", "serverClass": MEDIUM, "bidPrice": "0.012", "desired": 2}
    names = [f"{prefix}{index:07d}-0000-4000-8000-000000000000" for index in range(count)]
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(lambda name: account.add("spotnodepools", spec, name), names))


def add_vm_pools(account, count):
    """In the VM cloudspace "vms", each with one machine."""
    account.switch(held="controller")
    reference = {"name": "vms", "namespace": account.namespace}
    account.add("vmcloudspaces", {"region": REGION, "vmSshKeyRef": reference}, "vms")
    spec = {"vmCloudSpace": "vms", "vmCloudSpaceRef": reference, "serverClass": MEDIUM}
    names = [account.add("vmpools", spec | {"bidPrice": "0.01"}) for _ in range(count)]
    servers = {name: {"serverName": f"{name}-0", "nodePoolName": name} for name in names}
    account.change("vmcloudspaces", "vms/status", status={"assignedServers": servers})
    return names


def store_instances(tf, attributes, names):
    """Gives the last resource in state an instance for each name."""
    state, stored = json.loads(tf.state_text()), attributes | {"namespace": tf.account.namespace}
    state["resources"][-1]["instances"] = [
        {"index_key": index, "schema_version": 0, "attributes": stored | {"id": name}}
        for index, name in enumerate(names)
    ]
    tf.write(json.dumps(state), "terraform.tfstate")


def adopt_fleet(tf, count, prefix="f"):
    """One cloudspace and `count` pools, in the sandbox, the configuration and state."""
    account = tf.account
    names = add_pools(account, count, prefix)
    if not account.all("cloudspaces"):
        account.add_cloudspace()
    pool = FLEET["spotnodepool"] | {"desired_server_count": 2}
    tf.configure(cloudspace=CLOUDSPACE, spotnodepool=pool | {"count": count})
    stored = {"namespace": account.namespace}
    tf.write_state(
        {"spot_cloudspace.x": CLOUDSPACE | stored | {"id": "prod"}, "spot_spotnodepool.x": {}}
    )
    store_instances(tf, pool | {"cloudspace_name": "prod"}, names)
    account.forget_requests()
    return names
