"""Waiting for nodes, reading them, and draining them, through a cluster's own API."""

import os
import signal

import pytest

from harness.account import MEDIUM, REGION, eventually
from harness.kinds import CLOUDSPACE, FLEET, NODE_POOLS, POOL, fleet
from harness.pods import Pods
from sandbox.nodes import is_ready

NODES = {"wait_for_nodes": True}
WAIT = {"wait_until_ready": True}


def cluster_requests(account, method=None):
    return [each for each in account.requests(method) if each["host"] == "cluster"]


def test_every_kind_waits_for_its_nodes_through_a_late_control_plane(tf, account, fast):
    fast(10)
    tf.env["TF_LOG_PROVIDER"] = "info"
    account.switch(held="provisioning readiness")
    account.add_cloudspace("other")
    account.add_pool(cloudSpace="other")
    account.inject(
        {"kind": "drop", "match": "/nodes", "times": 3},
        {"kind": "reply", "match": "/nodes", "times": 3, "status": 403},
    )
    tf.configure(cloudspace=CLOUDSPACE, **{kind: FLEET[kind] | NODES for kind in NODE_POOLS})
    tf.configure_data(
        {
            "spot_nodes.all": {"cloudspace_name": "${spot_cloudspace.x.id}", "min_ready": 6},
            "spot_nodes.auto": {
                "cloudspace_name": "prod",
                "pool": "${spot_autopilotnodepool.x.id}",
            },
        }
    )
    tf.env["TF_LOG_PATH"] = str(tf.home / "log")
    running = tf.start("apply")
    eventually(lambda: len(account.nodes()) == 6)
    account.switch(held="readiness")
    eventually(lambda: "had 0 of 4 nodes Ready, and 4 had joined" in (tf.home / "log").read_text())
    assert running.poll() is None
    account.switch(held="")
    tf.finish(running)
    assert [is_ready(each) for each in account.nodes()] == [True] * 6

    found, pool = tf.state("data.spot_nodes.all"), tf.state("spot_ondemandnodepool.x")["id"]
    assert (found["ready_count"], len(tf.state("data.spot_nodes.auto")["names"])) == (6, 4)
    (node,) = (each for each in found["nodes"] if each["pool"] == pool)
    assert (node["server_class"], node["server_type"], node["ready"]) == (MEDIUM, "ondemand", True)
    assert [each["address"] for each in node["addresses"]] == [
        node["internal_ip"],
        node["external_ip"],
    ]
    tf.assert_empty_plan()


@pytest.mark.parametrize(
    ("switches", "cause"),
    [({"supplies_ca": False}, "supplies no CA"), ({"supplies_wrong_ca": True}, "cluster's CA")],
)
@pytest.mark.slow
def test_the_token_goes_only_to_a_verified_cluster(tf, account, fast, switches, cause):
    fast(5)
    account.switch(**switches)
    account.add_cloudspace()
    # The system's roots count for nothing there.
    tf.env["SSL_CERT_DIR"] = os.path.dirname(account.info["cluster_ca"])
    tf.configure(spotnodepool=POOL | NODES | {"timeouts": {"create": "40s"}})
    tf.fails("apply").says(cause, "tainted")
    assert tf.is_tainted("spot_spotnodepool.x")
    if "supplies_ca" in switches:
        tf.run("untaint", "spot_spotnodepool.x")
        tf.fails("plan", "-replace=spot_spotnodepool.x").says("The nodes cannot be watched")
    tf.configure_data({"spot_nodes.x": {"cloudspace_name": "prod", "timeouts": {"read": "20s"}}})
    tf.fails("plan").says(cause)
    assert cluster_requests(account) == []


@pytest.mark.slow
def test_no_wait_trusts_the_status_from_before_its_write(tf, account, fast):
    brief = WAIT | {"timeouts": {"update": "2m"}}
    config = fleet(
        spotnodepool=brief,
        vmpool=brief | {"desired_server_count": 3},
        ondemandnodepool=brief | {"desired_server_count": 3},
        autopilotnodepool=brief,
    )
    tf.configure(**config)
    tf.apply()
    account.set_market(MEDIUM, "0.011")
    account.switch(held="controller")
    config["spotnodepool"]["bid_price"] = 0.01
    config["vmpool"]["desired_server_count"] = config["ondemandnodepool"][
        "desired_server_count"
    ] = 1
    config["autopilotnodepool"]["total_vcpus"] = 4
    tf.configure(**config)
    tf.fails("apply").says(
        "only the servers that its earlier bid had won",
        "had won 3 of 1",
        "had reserved 3 of 1",
        "held 8 of 4 vCPUs",
    )
    account.switch(held="", class_changes={}, delay=0.2)
    fast(5)
    for count in (3, 1):
        config["vmpool"]["desired_server_count"] = count
        tf.configure(**config)
        tf.apply()
        assert len(tf.state("spot_vmpool.x")["servers"]) == count


@pytest.mark.parametrize(
    ("held", "region", "server_class", "problem"),
    [
        ("initialization", REGION, MEDIUM, "tainted node.cluster.x-k8s.io/uninitialized"),
        ("gpus", "us-west-sjc-1", "gpu.vs2.xlargeplusplus-sjc", "its GPUs are not registered"),
    ],
)
def test_a_node_counts_once_it_can_take_pods(
    tf, account, fast, held, region, server_class, problem
):
    account.add_cloudspace(region=region, gpuEnabled=True)
    account.switch(held=held)
    own = [{"key": "example.com/not-ready-for-others", "effect": "NoSchedule"}]
    pool = POOL | NODES | {"server_class": server_class, "bid_price": 0.16, "taints": own}
    tf.configure(spotnodepool=pool | {"timeouts": {"create": "90s"}})
    run = tf.fails("apply")
    node = account.nodes()[0]["metadata"]["name"]
    run.says(f"had 0 of 1 node Ready, and 1 had joined. Not usable: {node} ({problem})")
    account.switch(held="")
    tf.configure(spotnodepool=pool)
    tf.converge()


@pytest.mark.slow
def test_an_edit_waits_only_for_the_nodes_that_it_needs(tf, account, fast):
    fast(20)
    account.add_cloudspace()
    pool = POOL | NODES | {"desired_server_count": 2, "timeouts": {"update": "1m"}}
    tf.configure(spotnodepool=pool)
    tf.apply()
    account.switch(dead_nodes=[account.nodes()[0]["metadata"]["name"]], held="joining")
    tf.configure(spotnodepool=pool | {"bid_price": 0.015})
    tf.plan()
    tf.apply("saved")
    assert cluster_requests(account) == []
    tf.configure(spotnodepool=pool | {"desired_server_count": 3})
    tf.fails("apply").says("of 3 nodes Ready, and 2 had joined")
    account.switch(held="")
    tf.configure(spotnodepool=pool | {"desired_server_count": 4})
    tf.converge()


class Workloads(Pods):
    """Pods on a drained pool's nodes, and one on another pool's."""

    def __init__(self, tf, kind):
        self.account = account = tf.account
        account.add_cloudspace()
        self.pool = FLEET[kind] | NODES | {"cloudspace_name": "prod", "drain_before_delete": True}
        self.pool["timeouts"] = {"delete": "40s"}
        tf.configure(**{kind: self.pool})
        tf.apply()
        own = [each["metadata"]["name"] for each in account.nodes()]
        account.add_pool(desired=1)
        (other,) = eventually(
            lambda: {each["metadata"]["name"] for each in account.nodes()} - {*own}
        )
        super().__init__(account)
        owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "d", "uid": "1"}
        self.add_held("web", own[0])
        self.add("job", own[-1])
        self.add("daemon", own[0], ownerReferences=[owner])
        self.add("mirror", own[0], annotations={"kubernetes.io/config.mirror": "1"})
        self.add("elsewhere", other)

    def cordons(self):
        return sum(each["spec"].get("unschedulable", False) for each in self.account.nodes())


@pytest.mark.parametrize("kind", ["ondemandnodepool", "autopilotnodepool"])
@pytest.mark.slow
def test_a_drain_honours_budgets_and_puts_things_back(tf, account, fast, kind):
    fast(30)
    workloads = Workloads(tf, kind)
    tf.fails("destroy").says(
        f"{account.namespace}/web (held by a disruption budget: The disruption budget web",
        "its nodes are uncordoned",
    )
    assert workloads.names() == {"web", "daemon", "mirror", "elsewhere"}
    assert (workloads.cordons(), account.requests("DELETE")) == (0, [])

    fast(1)
    running = tf.start("destroy")
    eventually(workloads.cordons)
    os.killpg(running.pid, signal.SIGINT)
    tf.finish(running, [1]).says("the run was interrupted")
    assert workloads.cordons() == 0

    workloads.allow_disruptions("web", 1)
    account.inject({"kind": "reply", "match": "DELETE", "status": 403})
    tf.fails("destroy").says("Cannot delete", "its nodes are uncordoned")
    assert (workloads.names(), workloads.cordons()) == ({"daemon", "mirror", "elsewhere"}, 0)
    account.inject()
    tf.run("destroy")
    assert account.all(f"{kind}s") == []
