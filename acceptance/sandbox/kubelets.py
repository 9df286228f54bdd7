"""Stands in for every node's kubelet, and records how many pods of each workload are available."""

import contextlib
import heapq
import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from http.client import HTTPException

from .kube import Kube, KubeError
from .messages import Json

# On a pod: the seconds until it is Ready, or "never"; and the seconds until it then succeeds.
START_ANNOTATION = "sandbox.ngpc.rxt.io/start-seconds"
RUN_ANNOTATION = "sandbox.ngpc.rxt.io/run-seconds"
STOP_SECONDS = 0.1


def _path(pod: Json) -> str:
    return "/api/v1/namespaces/{namespace}/pods/{name}".format_map(pod["metadata"])


def _is_running(pod: Json) -> bool:
    is_over = pod["status"].get("phase") in ("Succeeded", "Failed")
    return not is_over and "deletionTimestamp" not in pod["metadata"]


def _is_ready(pod: Json) -> bool:
    conditions = pod["status"].get("conditions", [])
    return any((each["type"], each["status"]) == ("Ready", "True") for each in conditions)


class Kubelets:
    def __init__(self, kube: Kube) -> None:
        self._kube = kube
        self._changed = threading.Condition()
        self._due: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()
        self._alive: set[str] = set()
        self._removed: set[str] = set()
        self._pods: dict[str, dict[str, Json]] = defaultdict(dict)  # By node, and then by uid.
        self._begun: set[tuple[str, str]] = set()
        self._available: dict[tuple[str, str], set[str]] = defaultdict(set)
        # By namespace: every count of available pods that each `app` label has had, in order, and
        # the pods that were still running when their node was deleted.
        self.history: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self.killed: dict[str, list[str]] = defaultdict(list)
        for target in (self._watch, self._work, self._work):
            threading.Thread(target=target, daemon=True).start()

    def set_alive(self, node: str, is_alive: bool) -> None:
        with self._changed:
            (self._alive.add if is_alive else self._alive.discard)(node)
            self._removed.discard(node)
            for pod in list(self._pods[node].values()):
                self._see(pod)

    def remove(self, node: str) -> None:
        with self._changed:
            self.set_alive(node, False)
            self._removed.add(node)
            for pod in self._pods[node].values():
                owners = pod["metadata"].get("ownerReferences", [])
                if _is_running(pod) and not any(each["kind"] == "DaemonSet" for each in owners):
                    metadata = pod["metadata"]
                    self.killed[metadata["namespace"]].append(f"{metadata['name']} on {node}")
                # Kubernetes' own collector would take a minute.
                self._later(0, "collect", pod, self._delete)

    def _watch(self) -> None:
        # Sampling would miss a dip. This sees every change, in order.
        with contextlib.suppress(OSError, HTTPException):  # The sandbox is stopping.
            version = self._kube.call("GET", "/api/v1/pods")["metadata"]["resourceVersion"]
            while True:
                for event in self._kube.watch("/api/v1/pods", version):
                    if event["type"] == "ERROR":
                        raise RuntimeError(f"the watch of pods has a gap: {event['object']}")
                    version = event["object"]["metadata"]["resourceVersion"]
                    with self._changed:
                        self._see(event["object"], is_deleted=event["type"] == "DELETED")

    def _see(self, pod: Json, is_deleted: bool = False) -> None:
        metadata, node = pod["metadata"], pod["spec"].get("nodeName", "")
        is_served = node in self._alive and not is_deleted
        self._count(pod, is_served and _is_running(pod) and _is_ready(pod))
        if is_deleted:
            self._pods[node].pop(metadata["uid"], None)
        elif node:
            self._pods[node][metadata["uid"]] = pod
        if node in self._removed and not is_deleted:  # It was bound just as its node went.
            self._later(0, "collect", pod, self._delete)
        if not is_served:
            return
        annotations = metadata.get("annotations", {})
        if "deletionTimestamp" in metadata:
            self._later(STOP_SECONDS, "stop", pod, self._delete)
        elif pod["status"].get("phase") == "Pending":
            start = annotations.get(START_ANNOTATION, "0.3")
            is_ready = start != "never"
            seconds = float(start) if is_ready else 0
            self._later(seconds, "start", pod, lambda p: self._report(p, "Running", is_ready))
        elif RUN_ANNOTATION in annotations:
            seconds = float(annotations[RUN_ANNOTATION])
            self._later(seconds, "finish", pod, lambda p: self._report(p, "Succeeded", False))

    def _count(self, pod: Json, is_available: bool) -> None:
        metadata = pod["metadata"]
        if app := metadata.get("labels", {}).get("app"):
            available = self._available[metadata["namespace"], app]
            (available.add if is_available else available.discard)(metadata["uid"])
            history = self.history[metadata["namespace"]][app]
            if history[-1:] != [len(available)]:
                history.append(len(available))

    def _later(self, seconds: float, step: str, pod: Json, act: Callable[[Json], None]) -> None:
        if (key := (step, pod["metadata"]["uid"])) not in self._begun:
            self._begun.add(key)
            due = time.monotonic() + seconds
            heapq.heappush(self._due, (due, next(self._order), lambda: act(pod)))
            self._changed.notify_all()

    def _work(self) -> None:
        with contextlib.suppress(OSError, HTTPException):
            while True:
                with self._changed:
                    while not self._due or self._due[0][0] > time.monotonic():
                        self._changed.wait(
                            self._due[0][0] - time.monotonic() if self._due else None
                        )
                    act = heapq.heappop(self._due)[2]
                with contextlib.suppress(KubeError):  # The pod is gone, or another has its name.
                    act()

    def _report(self, pod: Json, phase: str, is_ready: bool) -> None:
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        ready = {"type": "Ready", "status": str(is_ready), "lastTransitionTime": now}
        status = {"phase": phase, "conditions": [ready]}
        patch = {"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}
        self._kube.call("PATCH", f"{_path(pod)}/status", patch)

    def _delete(self, pod: Json) -> None:
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}}
        self._kube.call("DELETE", _path(pod), options)
