"""A preview or a refresh says what is wrong with the cluster, and nothing more."""

import json

import pytest

from harness.account import LARGE, MEDIUM, REGION
from harness.kinds import PUBLIC_KEY

GPU = "gpu.vs2.xlargeplusplus-sjc"
IN_CLUSTER = {"cloudspaceName": "${Cloudspace.id}"}
CLOUDSPACE = {"cloudspaceName": "prod", "region": REGION, "kubernetesVersion": "1.31.1"}
BIDDING = {"serverClass": MEDIUM, "bidPrice": 0.012}


def program_of(**properties):
    """One resource of each type that is given, named after it."""
    return {
        "resources": {
            name: {"type": f"spot:{name}", "properties": each} for name, each in properties.items()
        }
    }


def with_machines(**pool):
    return {
        "Vmsshkey": {"name": "admin", "publicKey": PUBLIC_KEY},
        "Vmcloudspace": {"name": "vms", "region": REGION, "sshKeyName": "${Vmsshkey.id}"},
        "Vmpool": BIDDING | {"vmcloudspaceName": "${Vmcloudspace.id}"} | pool,
    }


def outputs_of(stack, name):
    (found,) = (each for each in stack.resources() if each["urn"].endswith(f"::{name}"))
    return found["outputs"]


def test_a_lost_auction_and_an_upgrade_that_does_not_finish(stack, account):
    pool = IN_CLUSTER | BIDDING | {"desiredServerCount": 10}
    account.switch(held="auction upgrade")
    stack.up(program_of(Cloudspace=CLOUDSPACE | {"waitUntilReady": True}, Spotnodepool=pool))
    assert "short of servers" not in stack.warnings().text
    stack.write(program_of(Cloudspace=CLOUDSPACE | {"kubernetesVersion": "1.34.9"}))
    stack.warnings().says("1.31.1 -> 1.32.9 -> 1.33.0 -> 1.34.9")
    stack.up(program_of(Cloudspace=CLOUDSPACE | {"kubernetesVersion": "1.32.9"}, Spotnodepool=pool))

    account.switch(held="upgrade")
    account.set_market(MEDIUM, "0.015")
    account.settle()
    stack.warnings().says(
        '10 servers. Spot\'s status for it is "Lost". Its bid is 0.012, and the market',
        "set to Kubernetes 1.32.9, but runs 1.31.1",
    )
    stack.run("refresh", "--yes")
    cloudspace = outputs_of(stack, "Cloudspace")
    assert (cloudspace["currentKubernetesVersion"], cloudspace["upgradePhase"]) == (
        "1.31.1",
        "UpgradingControlPlane",
    )
    stack.assert_no_changes()


def test_what_will_not_work_is_warned_of_in_a_preview(stack):
    metadata = {"labels": {"has space": "a"}, "taints": [{"key": "-dash", "effect": "NoSchedule"}]}
    stack.write(
        program_of(
            Cloudspace=CLOUDSPACE | {"region": "us-west-sjc-1"},
            Spotnodepool=IN_CLUSTER | metadata | {"serverClass": GPU, "bidPrice": 0.16},
            Autopilotnodepool=IN_CLUSTER | {"totalVcpus": 6, "budgetPerHour": 0.5},
        )
    )
    stack.warnings().says(
        '"has space" is not valid',
        '"-dash" is not valid',
        "does not have gpu_enabled",
        "The smallest node that the pool allows has 4",
    )


def test_what_spot_adds_and_what_an_update_leaves_alone_are_no_change(stack, account):
    account.switch(adds_own_values=True)
    taints = [{"key": key, "effect": "NoSchedule"} for key in "abc"]
    pool = IN_CLUSTER | BIDDING | {"labels": {"a": "b"}, "taints": taints}
    machines = with_machines(desiredServerCount=2, waitUntilReady=True)
    stack.up(program_of(Cloudspace=CLOUDSPACE, Spotnodepool=pool, **machines))
    account.settle()
    stack.run("refresh", "--yes")
    stack.assert_no_changes()

    uses = {
        "address": "${Vmpool.servers[0].ipAddress}",
        "bid": "${Cloudspace.bids[0].bidName}",
        "pool": "${Cloudspace.spotnodepoolIds[0]}",
    }
    user = IN_CLUSTER | {"serverClass": MEDIUM, "desiredServerCount": 1, "annotations": uses}
    others = {"Spotnodepool": pool, "Ondemandnodepool": user} | machines
    stack.up(program_of(Cloudspace=CLOUDSPACE, **others))
    machines["Vmpool"]["bidPrice"] = 0.01
    stack.write(program_of(Cloudspace=CLOUDSPACE | {"kubernetesVersion": "1.32.9"}, **others))
    steps = json.loads(stack.run("preview", "--json").stdout)["steps"]
    changed = {each["urn"].rpartition("::")[2] for each in steps if each["op"] != "same"}
    assert changed == {"Cloudspace", "Vmpool"}


def test_costs_and_inventory(stack, account):
    def lookup(function, **arguments):
        return {"fn::invoke": {"function": f"spot:{function}", "arguments": arguments}}

    two = {"desiredServerCount": 2}
    program = program_of(
        Cloudspace=CLOUDSPACE,
        Spotnodepool=IN_CLUSTER | BIDDING | two | {"serverClass": LARGE},
        Ondemandnodepool=IN_CLUSTER | two | {"serverClass": MEDIUM},
        Autopilotnodepool=IN_CLUSTER | {"totalVcpus": 8, "budgetPerHour": 0.5},
        **with_machines(poolType="ondemand", **two),
    )
    stack.up(program)
    account.settle()
    for name in ("Ondemandnodepool", "Vmpool"):
        assert outputs_of(stack, name)["maxHourlyCost"] == 0.038

    program["outputs"] = {
        "cloudspace": lookup("getCloudspace", name="prod"),
        "pool": lookup("getSpotnodepool", name="${Spotnodepool.id}"),
        "autopilot": lookup("getAutopilotnodepool", name="${Autopilotnodepool.id}"),
        "pools": lookup("getNodepools"),
        "organization": lookup("getOrganization"),
        "price": lookup("getPrice", serverClass=LARGE),
        "versions": lookup("getKubernetesVersions", versionPrefix="1.33"),
    }
    stack.up(program)
    found = stack.outputs("--show-secrets")
    assert (found["pool"]["wonCount"], found["pool"]["currentHourlyCost"]) == (2, 0.02)
    assert (
        found["pool"]["createdAt"] == account.only("spotnodepools")["metadata"]["creationTimestamp"]
    )
    assert found["pools"]["totalHourlyCost"] == 0.062
    assert [each["marketPrice"] for each in found["autopilot"]["allocations"]] == [0.001]
    assert len({each["name"] for each in found["cloudspace"]["servers"]}) == 8
    assert [each["type"] for each in found["cloudspace"]["conditions"]] == ["Ready"]
    assert found["organization"]["namespace"] == account.namespace
    assert (found["price"]["hyperscalerPrice"], found["versions"]["latest"]) == (0.152, "1.33.0")
    stack.assert_no_changes()


@pytest.mark.core
def test_a_replacement_that_takes_nodes_away_is_warned_of_or_refused(stack, account):
    pool = IN_CLUSTER | BIDDING | {"desiredServerCount": 3}
    stack.up(program_of(Cloudspace=CLOUDSPACE, Spotnodepool=pool))
    account.settle()
    pool["serverClass"] = LARGE
    program = program_of(Cloudspace=CLOUDSPACE, Spotnodepool=pool)
    stack.write(program)
    stack.run("preview").says("warning:", "takes its nodes away", "with its 3 nodes")
    stack.logged_warnings().says("takes its nodes away", "with its 3 nodes")
    stack.run("config", "set", "spot:strict", "true")
    stack.up(program, succeeds=False).says("takes its nodes away")
    assert account.writes() == []
