"""A second cluster, with Kubernetes' own controllers and scheduler, in which pods run.

It starts when an organisation first asks for it. That organisation's nodes are then real objects
there, which follow the simulated ones.
"""

import contextlib
import copy
import threading
import time
from collections import defaultdict
from pathlib import Path

from .control_plane import control_plane, controllers
from .kube import Kube, KubeError
from .kubelets import Kubelets
from .messages import Json
from .nodes import START_UP_TAINT, is_ready
from .organization import Organization

# On each node. Pods select it to stay in their own cloudspace.
CLUSTER_LABEL = "sandbox.ngpc.rxt.io/cluster"


def cluster_label(namespace: str, cloudspace: str) -> str:
    return f"{namespace}.{cloudspace}"[:63].rstrip("-")


class WorkloadCluster:
    kube: Kube
    kubelets: Kubelets

    def __init__(self, directory: Path, clean_up: contextlib.ExitStack, is_shared: bool) -> None:
        self._directory, self._clean_up = directory, clean_up
        self.is_shared = is_shared  # By many tests, each of which sees only its own namespace.
        self._lock = threading.Lock()
        self._sent: dict[str, dict[str, Json]] = defaultdict(dict)  # Nodes, by organisation.

    def admit(self, org: Organization) -> None:
        with self._lock:
            if not self._directory.exists():
                self._start()
        self.kube.call("POST", "/api/v1/namespaces", {"metadata": {"name": org.namespace}})
        org.runs_workloads = True

    def _start(self) -> None:
        self._directory.mkdir()
        self.kube = self._clean_up.enter_context(control_plane(self._directory))
        self._clean_up.enter_context(controllers(self._directory, self.kube))
        deadline = time.monotonic() + 120
        while not self.kube.find("/api/v1/namespaces/default/serviceaccounts/default"):
            if time.monotonic() > deadline:
                log = (self._directory / "kube-controller-manager.log").read_text()[-2000:]
                raise RuntimeError(f"kube-controller-manager did not start:\n{log}")
            time.sleep(0.1)
        self.kubelets = Kubelets(self.kube)

    def follow(self, org: Organization) -> None:
        sent, wanted = self._sent[org.namespace], {}
        for cloudspace, nodes in org.nodes.all().items():
            for node in copy.deepcopy(nodes):
                node["metadata"]["labels"][CLUSTER_LABEL] = cluster_label(org.namespace, cloudspace)
                wanted[node["metadata"]["name"]] = node
        for name in sent.keys() - wanted.keys():
            self.kubelets.remove(name)
            self.kube.call("DELETE", f"/api/v1/nodes/{name}")
            del sent[name]
        for name, node in wanted.items():
            if name not in sent:
                self.kube.call("POST", "/api/v1/nodes", node)
            elif sent[name] != node:
                self._update(name, node)
            else:
                continue
            self.kubelets.set_alive(name, is_ready(node))
            sent[name] = node

    def _update(self, name: str, node: Json) -> None:
        """Cordons, and the taints that Kubernetes sets, belong to the real node."""
        path = f"/api/v1/nodes/{name}"
        self.kube.call("PATCH", f"{path}/status", {"status": node["status"]})
        while START_UP_TAINT not in node["spec"]["taints"]:
            real = self.kube.call("GET", path)
            if START_UP_TAINT not in real["spec"].get("taints", []):
                return
            real["spec"]["taints"].remove(START_UP_TAINT)
            try:
                self.kube.call("PUT", path, real)
            except KubeError as error:
                if error.status != 409:
                    raise
