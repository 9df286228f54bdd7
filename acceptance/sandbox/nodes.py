"""Each cloudspace's nodes. They are kept in memory, so that large fleets stay cheap."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from . import catalogue
from .messages import Json

POOL_LABEL = "nodepool.ngpc.rxt.io/name"
START_UP_TAINT = {"key": "node.cluster.x-k8s.io/uninitialized", "effect": "NoSchedule"}
GPU = "nvidia.com/gpu"
SERVER_TYPES = {"spotnodepools": "spot", "ondemandnodepools": "ondemand"}


class Conditions(NamedTuple):
    is_done: Callable[[str, str], bool]  # Whether a step has finished for the node of that name.
    dead: list[str]
    have_pool_label: bool
    held_classes: list[str]
    autoscaler_wipes_labels: bool


def won(pool: Json) -> int:
    status = pool.get("status", {})
    return int(status.get("wonCount", status.get("reservedCount", 0)))


def _new_node(name: str, pool: Json, server_type: str, number: int) -> Json:
    labels = pool["spec"].get("customLabels", {}) | {
        POOL_LABEL: pool["metadata"]["name"],
        "servers.ngpc.rxt.io/class": pool["spec"]["serverClass"],
        "servers.ngpc.rxt.io/type": server_type,
        "kubernetes.io/hostname": name,
    }
    sizes = catalogue.SERVER_CLASSES[pool["spec"]["serverClass"]]["spec"]["resources"]
    resources = {"cpu": sizes["cpu"], "memory": sizes["memory"].removesuffix("B"), "pods": "110"}
    created = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    # Both ranges are set aside for documentation.
    addresses = [
        {"type": "InternalIP", "address": f"198.51.100.{number % 250 + 1}"},
        {"type": "ExternalIP", "address": f"203.0.113.{number % 250 + 1}"},
    ]
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels, "creationTimestamp": created},
        "spec": {"taints": [*pool["spec"].get("customTaints", []), START_UP_TAINT]},
        "status": {
            "addresses": addresses,
            "conditions": [{"type": "Ready", "status": "False"}],
            "capacity": dict(resources),
            "allocatable": resources,
        },
    }


def _advance(node: Json, conditions: Conditions) -> None:
    name, status = node["metadata"]["name"], node["status"]
    if name in conditions.dead:
        status["conditions"][0]["status"] = "Unknown"
    elif not is_ready(node) and conditions.is_done("readiness", name):
        status["conditions"][0]["status"] = "True"
    if START_UP_TAINT in node["spec"]["taints"] and conditions.is_done("initialization", name):
        node["spec"]["taints"].remove(START_UP_TAINT)
    has_gpus = node["metadata"]["labels"]["servers.ngpc.rxt.io/class"].startswith("gpu.")
    if has_gpus and conditions.is_done("gpus", name):
        status["capacity"][GPU] = status["allocatable"][GPU] = "1"
    if not conditions.have_pool_label:
        node["metadata"]["labels"].pop(POOL_LABEL, None)


def is_ready(node: Json) -> bool:
    return bool(node["status"]["conditions"][0]["status"] == "True")


class Nodes:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_cloudspace: dict[str, dict[str, Json]] = defaultdict(dict)
        # Every count of Ready nodes that each cloudspace has had, in order.
        self.history: dict[str, list[int]] = defaultdict(lambda: [0])

    def of(self, cloudspace: str) -> list[Json]:
        with self._lock:
            return list(self._by_cloudspace[cloudspace].values())

    def all(self) -> dict[str, list[Json]]:
        with self._lock:
            return {name: list(nodes.values()) for name, nodes in self._by_cloudspace.items()}

    def edit(self, cloudspace: str, name: str, change: Callable[[Json], Any]) -> Json | None:
        with self._lock:
            nodes = self._by_cloudspace[cloudspace]
            if name in nodes:
                nodes[name] = change(nodes[name])
            return nodes.get(name)

    def follow(self, objects: dict[str, list[Json]], conditions: Conditions) -> None:
        """A won server joins late, and is Ready later still. A deleted pool's nodes go at once."""
        with self._lock:
            found: dict[str, dict[str, Json]] = defaultdict(dict)
            for plural, server_type in SERVER_TYPES.items():
                for pool in objects[plural]:
                    if "deletionTimestamp" not in pool["metadata"]:
                        cloudspace = pool["spec"]["cloudSpace"]
                        found[cloudspace] |= self._nodes_of(pool, server_type, conditions)
            for cloudspace in found.keys() | self._by_cloudspace.keys():
                count = sum(map(is_ready, found[cloudspace].values()))
                if self.history[cloudspace][-1] != count:
                    self.history[cloudspace].append(count)
            self._by_cloudspace = found

    def _nodes_of(self, pool: Json, server_type: str, conditions: Conditions) -> dict[str, Json]:
        known, nodes = self._by_cloudspace[pool["spec"]["cloudSpace"]], {}
        for index in range(won(pool)):
            name = f"node-{pool['metadata']['uid'][:8]}-{index}"
            is_held = pool["spec"]["serverClass"] in conditions.held_classes
            if name not in known and (is_held or not conditions.is_done("joining", name)):
                continue
            nodes[name] = known.get(name) or _new_node(name, pool, server_type, len(known) + index)
            _advance(nodes[name], conditions)
            autoscales = pool["spec"].get("autoscaling", {}).get("enabled")
            if autoscales and conditions.autoscaler_wipes_labels:
                for label in pool["spec"].get("customLabels", {}):
                    nodes[name]["metadata"]["labels"].pop(label, None)
        return nodes
