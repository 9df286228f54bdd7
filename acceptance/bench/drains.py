"""Drains, beside kubectl's, in a cluster where pods run."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from harness.account import LARGE, Account, eventually
from harness.kinds import POOL
from harness.workloads import Cluster
from harness.workspace import ADDRESS, VERSION, Workspace
from sandbox import tools
from sandbox.kube import Kube
from sandbox.nodes import POOL_LABEL

from .workloads import Meter

LATENCY, IN_FLIGHT = 0.05, 16
KUBECONFIG = {"kubeconfig": {"cloudspace_name": "prod"}}


class Drained:
    """A pool that drains when it is removed, beside another that has room for its pods."""

    def __init__(self, directory, nodes, spare_nodes=1):
        self.account = account = Account()
        self.cluster, self.meter = Cluster(account), Meter(directory / "meter")
        self.tf = tf = Workspace("terraform", directory, account)
        account.add_cloudspace()
        self.spare_nodes = spare_nodes
        pool = POOL | {"desired_server_count": nodes, "drain_before_delete": True}
        tf.configure(spotnodepool=pool | {"wait_for_nodes": True}, **KUBECONFIG)
        tf.add_to_mirror(ADDRESS, VERSION, self.meter.program)
        tf.init()
        tf.apply()
        self.pool = tf.state("spot_spotnodepool.x")["id"]
        self.nodes = [each["metadata"]["name"] for each in self.cluster.nodes()]

    def add_bare_pods(self, count):
        def add(index):
            node = self.nodes[index % len(self.nodes)]
            self.cluster.run_bare(
                f"p{index}", start=0, nodeName=node, terminationGracePeriodSeconds=0
            )

        with ThreadPoolExecutor(4) as threads:
            list(threads.map(add, range(count)))
        eventually(lambda: len(self.account.pod_records()["history"]) >= count, 600)
        eventually(
            lambda: all(each[-1] for each in self.account.pod_records()["history"].values()), 600
        )

    def get_ready(self, latency):
        self.account.add_pool(serverClass=LARGE, desired=self.spare_nodes)
        eventually(lambda: self.account.ready_history()[-1] == len(self.nodes) + self.spare_nodes)
        self.tf.configure(**KUBECONFIG)
        self.tf.plan()
        self.account.switch(latency=latency)
        self.account.forget_requests()
        self.meter.read()

    def with_provider(self):
        """Seconds, from the apply's start until the pool's DELETE."""
        began = time.monotonic()
        running = self.tf.start("apply", "saved")
        running.wait(1800)
        self.tf.finish(running)
        return self.account.requests("DELETE", self.pool)[0]["time"] - began

    def with_kubectl(self):
        self.tf.write(self.tf.state("spot_kubeconfig.x")["raw"], "kubeconfig")
        command = [tools.program("kubectl"), "--kubeconfig=kubeconfig", "drain", "--force"]
        began = time.monotonic()
        options = {"cwd": self.tf.path, "env": self.tf.env, "capture_output": True, "check": True}
        subprocess.run([*command, "-l", f"{POOL_LABEL}={self.pool}"], **options)
        return time.monotonic() - began

    def with_bare_requests(self):
        credentials = self.tf.state("spot_kubeconfig.x")
        port = int(credentials["host"].split(":")[2].partition("/")[0])
        kube = Kube(port, self.account.info["cluster_ca"], credentials["token"])
        pods = [each["metadata"]["name"] for each in self.cluster.pods()]

        def cordon(node):
            kube.call(
                "PATCH", f"/clusters/prod/api/v1/nodes/{node}", {"spec": {"unschedulable": True}}
            )

        def evict(pod):
            body = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
            kube.call("POST", f"/clusters/prod{self.cluster.path('Pod', pod)}/eviction", body)

        began = time.monotonic()
        with ThreadPoolExecutor(IN_FLIGHT) as threads:
            list(threads.map(cordon, self.nodes))
            list(threads.map(evict, pods))
        return time.monotonic() - began


def drain_speed(directory, report):
    seconds = {}
    for way in (Drained.with_bare_requests, Drained.with_provider, Drained.with_kubectl):
        drained = Drained(directory / way.__name__, 100)
        drained.add_bare_pods(1000)
        drained.get_ready(LATENCY)
        seconds[way] = way(drained)
        assert not drained.cluster.pods()
    bare, ours, kubectl = seconds.values()
    figures = f"spot {ours:.1f}, the requests alone {bare:.1f}, kubectl drain {kubectl:.1f}"
    report("drain of 100 nodes and 1,000 pods, s", figures, ours / bare, 2)


def drain_pace(directory, report):
    """Three replicas, which each take 2 s to be Ready."""
    for workloads, way in (
        (1, Drained.with_provider),
        (20, Drained.with_provider),
        (1, Drained.with_kubectl),
    ):
        drained = Drained(directory / f"pace-{workloads}-{way.__name__}", 3, spare_nodes=3)
        kinds = {f"d{index}": "Deployment" for index in range(workloads)} | {"s": "StatefulSet"}
        for name, kind in kinds.items():
            drained.cluster.run(name, 3, kind, start=2)
        drained.cluster.await_available(**dict.fromkeys(kinds, 3))
        drained.get_ready(LATENCY)
        seconds, fewest = way(drained), drained.cluster.fewest()
        of_set = fewest.pop("s")
        lows = f"Deployments {min(fewest.values())}, StatefulSet {of_set}"
        figures = f"{seconds:.1f} s; fewest available of 3: {lows}"
        report(
            f"{workloads} Deployments and a StatefulSet, {way.__name__.replace('_', ' ')}", figures
        )


def drain_size(directory, report):
    for nodes in (100, 1000):
        drained = Drained(directory / f"size-{nodes}", nodes)
        drained.add_bare_pods(10 * nodes)
        drained.get_ready(0)
        drained.meter.read()
        running = drained.tf.start("apply")
        eventually(lambda drained=drained: drained.account.requests("POST", "eviction"), 300)
        began = time.monotonic()
        os.killpg(running.pid, signal.SIGINT)
        drained.tf.finish(running, [1, -signal.SIGINT])
        stop = time.monotonic() - began
        assert drained.cluster.out_of_service() == (0, 0)
        left = len(drained.cluster.pods())
        drained.tf.plan()
        drained.account.forget_requests()
        seconds = drained.with_provider()
        figures = (
            f"{seconds:.0f} s, {len(drained.account.requests())} requests; Ctrl-C took {stop:.1f} s"
        )
        report(
            f"drain of {nodes} nodes and {left} pods, MiB", figures, drained.meter.read()[1], 100
        )


ALL = [drain_speed, drain_pace, drain_size]
